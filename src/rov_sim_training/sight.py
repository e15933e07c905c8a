"""Whether a point shows in the picture of one of the first vehicle's cameras."""

import math
from collections.abc import Callable

import numpy as np

from rov_sim_core.arrays import Array
from rov_sim_files.imaging import Camera, Lamp
from rov_sim_files.scenario import Scenario
from rov_sim_geometry.light import DARKEST_LUX, Light, Water
from rov_sim_geometry.world import Layout
from rov_sim_messages.world_state import WorldState

ClearView = Callable[[Array, Array], bool]
"""Whether no structure or seabed lies between two points."""
FACE_ON_DEG = 60.0
_OF_THE_PICTURE = 0.75
_DIMMEST_SHARE = 0.1
"""Of full scale, for a white card."""


class Sight:
    def __init__(self, scenario: Scenario, clear_view: ClearView) -> None:
        self._scenario, self._clear_view = scenario, clear_view
        self._layout = Layout(scenario)
        self._cameras = [camera for owner, camera in scenario.fitted(Camera) if owner == 0]
        self._lamps = scenario.fitted(Lamp)

    def sees(self, world: WorldState, camera_name: str | None, point: Array, most_m: float, face: Array | None) -> bool:
        """With no name, through the first camera. `face` is the unit vector out of the side that must be seen."""
        camera = next(camera for camera in self._cameras if camera_name in (None, camera.name))
        if (0, camera.name) in world.blind:
            return False
        eye, rotation = self._layout.pose_of(world, 0, camera)
        water = Water.of(self._scenario.ocean, world.visibility_m)
        range_m = math.dist(point, eye)
        if range_m > min(most_m, water.visibility_m) or not _is_framed((point - eye) @ rotation, camera):
            return False
        if face is not None and (eye - point) @ face < range_m * math.cos(math.radians(FACE_ON_DEG)):
            return False
        arriving_lux = self._lux_on(point, world, water) * np.exp(-water.extinction * range_m)
        bright_enough = arriving_lux.max() >= _DIMMEST_SHARE * (camera.exposure_lux or DARKEST_LUX)
        return bool(bright_enough) and self._clear_view(eye, point)

    def _lux_on(self, point: Array, world: WorldState, water: Water) -> Array:
        """Red, green and blue, from the day and from every lamp that is not in a structure's shadow."""
        lux = water.daylight_at(float(point[2]))
        for (owner, lamp), level in zip(self._lamps, world.lamps.tolist(), strict=True):
            light = Light.of(lamp, self._layout.pose_of(world, owner, lamp), level)
            if level and self._clear_view(light.position, point):
                lux = lux + light.lux_at(point[np.newaxis], water)
        return lux


def _is_framed(from_the_camera: Array, camera: Camera) -> bool:
    ahead, port, up = from_the_camera.tolist()
    across = _OF_THE_PICTURE * ahead * math.tan(math.radians(camera.horizontal_fov_deg) / 2)
    return bool(abs(port) < across and abs(up) < across * camera.size_px[1] / camera.size_px[0])
