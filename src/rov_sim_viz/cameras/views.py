"""Projections, and what falls inside them. Positions are measured from the camera."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from rov_sim_core import frames
from rov_sim_core.arrays import Array
from rov_sim_viz.cameras.stage import Prop

_NEAR_M = 0.04


@dataclass(frozen=True)
class View:
    matrix: Array
    """To clip space, with y down, so that pixels are read from the top row."""

    @classmethod
    def perspective(cls, position: Array, rotation: Array, slopes: tuple[float, float], far_m: float) -> Self:
        ahead, port, up = np.column_stack([rotation.T, -position @ rotation])
        depth = ahead * (far_m + _NEAR_M) / (far_m - _NEAR_M) - [0, 0, 0, 2 * far_m * _NEAR_M / (far_m - _NEAR_M)]
        return cls(np.array([-port / slopes[0], -up / slopes[1], depth, ahead]))

    @classmethod
    def sunlit(cls, center: Array, eye: Array, sun: Array, half_m: float, texels: int) -> Self:
        """Moved in whole texels, so that shadows do not shimmer as the camera moves."""
        axes = frames.rotation_with_z_along(-sun).T
        texel_m = 2 * half_m / texels
        offset = axes @ eye - np.round(axes @ (eye + center) / texel_m) * texel_m
        return cls(np.vstack([np.column_stack([axes, offset]) / [[half_m], [half_m], [4 * half_m]], [0, 0, 0, 1]]))

    def within(self, props: list[Prop], eye: Array) -> list[Prop]:
        planes = np.vstack([self.matrix[3] + self.matrix[:3], self.matrix[3] - self.matrix[:3]])
        planes /= np.linalg.norm(planes[:, :3], axis=1, keepdims=True)
        inside = (np.reshape([prop.center for prop in props], (-1, 3)) - eye) @ planes[:, :3].T + planes[:, 3]
        return [prop for prop, least in zip(props, inside.min(axis=1), strict=True) if least > -prop.radius_m]
