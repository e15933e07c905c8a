"""Finds a marker with OpenCV."""

import cv2
import numpy as np
from scipy.spatial.transform import Rotation


def marker_pose(rgb, matrix, side_m):
    settings = cv2.aruco.DetectorParameters()
    settings.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    corners, ids, _ = cv2.aruco.ArucoDetector(
        cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_ARUCO_ORIGINAL), settings
    ).detectMarkers(rgb)
    square = side_m / 2 * np.array([[-1.0, 1, 0], [1, 1, 0], [1, -1, 0], [-1, -1, 0]])
    _, turn, place = cv2.solvePnP(square, corners[0].reshape(4, 2), matrix, None, flags=cv2.SOLVEPNP_IPPE_SQUARE)
    return ids.ravel().tolist(), place.ravel(), Rotation.from_rotvec(turn.ravel())
