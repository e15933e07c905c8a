"""Where the viewer looks from."""

import math

import numpy as np

from rov_sim_core import frames
from rov_sim_core.arrays import Array
from rov_sim_core.terrain import Terrain
from rov_sim_viz.world_view import VehicleView

MODES = ("follow", "orbit", "on board")
VERTICAL_FIELD_RAD = math.radians(45)


class Camera:
    """`follow` turns with the vehicle; `orbit` stays where it is put; `on board` looks out over the arms."""

    def __init__(self, view: VehicleView, terrain: Terrain) -> None:
        self.mode, self._view, self._terrain = MODES[0], view, terrain
        self._size = np.array(view.deployment.model.size_m)
        self._azimuth = math.radians(-108)
        self._elevation = math.radians(15)
        self._distance = 3.6 * self._size.max()
        self._yaw = float(frames.rpy_from_quaternion(view.pose[3:])[2])
        self.focus: Array = view.pose[:3].copy()
        self.eye = self.focus.copy()
        self.rotation = np.eye(3)
        """The rows of `rotation` are the picture's right, down and forward, in the world."""

    def next_mode(self) -> None:
        self.mode = MODES[(MODES.index(self.mode) + 1) % len(MODES)]

    def turn(self, right_px: float, down_px: float) -> None:
        self._azimuth -= 0.006 * right_px
        self._elevation = min(max(self._elevation + 0.006 * down_px, -1.4), 1.5)

    def pan(self, right_px: float, down_px: float) -> None:
        self.mode = "orbit"
        self.focus = self.focus - 0.0012 * self._distance * (right_px * self.rotation[0] + down_px * self.rotation[1])

    def zoom(self, clicks: float) -> None:
        self._distance = min(max(self._distance * 0.88**clicks, 0.6 * self._size.max()), 400.0)

    @property
    def distance_m(self) -> float:
        return 0.0 if self.mode == "on board" else float(self._distance)

    def update(self, elapsed_s: float) -> None:
        view, up = self._view, np.array([0.0, 0.0, 1.0])
        middle = view.pose[:3] + view.rotation @ view.deployment.model.center_m
        if self.mode != "orbit":
            yaw = frames.rpy_from_quaternion(view.pose[3:])[2]
            self._yaw += frames.wrap_angle(yaw - self._yaw) * -math.expm1(-1.5 * elapsed_s)
            ahead = np.array([math.cos(self._yaw), math.sin(self._yaw), 0.0])
            self.focus = middle + 0.55 * self._size[0] * ahead
        if self.mode == "on board":
            self.eye = middle + view.rotation @ (self._size * [0.49, 0.0, 0.66])
            forward = view.rotation @ frames.unit([1.0, 0.0, -0.62])
            up = view.rotation[:, 2]
        else:
            around, rise = self._yaw + self._azimuth, self._elevation
            away = np.array([math.cos(around) * math.cos(rise), math.sin(around) * math.cos(rise), math.sin(rise)])
            self.eye = self.focus + self._distance * away
            self.eye[2] = max(self.eye[2], self._terrain.height_at(self.eye) + 0.1 * self._size[2])
            forward = frames.unit(self.focus - self.eye)
        right = frames.unit(np.cross(forward, up))
        self.rotation = np.array([right, np.cross(forward, right), forward])
