"""Boxes, cylinders and spheres as triangles, each with its exact volume, and symmetric about its three planes."""

import math

import numpy as np
import trimesh
from numpy.typing import ArrayLike

from rov_sim_geometry.solids.solid import Solid, volume_of

_SIDES = 24


def box_solid(size_m: ArrayLike) -> Solid:
    """Each face is four triangles round its middle."""
    cube = trimesh.creation.box()
    vertices, faces = list(cube.vertices), []
    for facet, boundary in zip(cube.facets, cube.facets_boundary, strict=True):
        rim = {frozenset(edge) for edge in boundary.tolist()}
        edges = trimesh.geometry.faces_to_edges(cube.faces[facet]).tolist()
        faces += [[*edge, len(vertices)] for edge in edges if frozenset(edge) in rim]
        vertices.append(cube.face_normals[facet[0]] / 2)
    return Solid(np.array(vertices) * size_m, np.array(faces))


def cylinder_solid(radius_m: float, length_m: float) -> Solid:
    angle = np.arange(_SIDES) * math.tau / _SIDES
    radius = radius_m * math.sqrt(math.tau / _SIDES / math.sin(math.tau / _SIDES))
    ring = np.column_stack([radius * np.cos(angle), radius * np.sin(angle), np.zeros(_SIDES)])
    ends = np.array([[0, 0, -length_m / 2], [0, 0, length_m / 2]])
    vertices = np.vstack([ring + ends[0], ring + ends[1], (ring + np.roll(ring, -1, axis=0)) / 2, ends])
    low = np.arange(_SIDES)
    after = (low + 1) % _SIDES
    middle = low + 2 * _SIDES
    bottom = np.full(_SIDES, 3 * _SIDES)
    wall = [low, after, after + _SIDES, low + _SIDES, low]
    faces = [(wall[i], wall[i + 1], middle) for i in range(4)] + [(after, low, bottom), (wall[3], wall[2], bottom + 1)]
    return Solid(vertices, np.vstack([np.column_stack(face) for face in faces]))


def sphere_solid(radius_m: float) -> Solid:
    ball = trimesh.creation.icosphere(3)
    grow = (4 / 3 * math.pi / volume_of(np.array(ball.triangles)).amount) ** (1 / 3)
    return Solid(np.array(ball.vertices) * grow * radius_m, np.array(ball.faces))
