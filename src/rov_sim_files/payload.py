"""A vehicle's sensors and lamps, as a whole."""

import math
from collections.abc import Collection, Iterator, Sequence
from typing import Annotated

from pydantic import Field

from rov_sim_core.errors import suggest
from rov_sim_core.fields import FieldError, Place, by_type, refuse_repeats
from rov_sim_files.imaging import Camera, Carried, ImagingSensor, ImagingSonar, Lamp
from rov_sim_files.sensor import Dvl, Magnetometer, NavigationSensor, Sensor

_Choices = NavigationSensor | ImagingSensor
TAKEN_NAMES = (
    *("arms", "base", "cmd_vel", "cmd_wrench", "depth", "forces", "ground_truth", "joint_states", "lamps", "latch"),
    *("markers", "navigation", "pan_tilt", "robot_description", "tether", "thrusters", "winch"),
)


AnySensor = Annotated[_Choices, Field(discriminator="type"), by_type(_Choices, "{name: imu, type: imu}")]


def check_payload(sensors: Sequence[Sensor], lamps: Sequence[Lamp], joints: Collection[str]) -> None:
    refuse_repeats((sensor.name for sensor in sensors), "sensors", "name")
    refuse_repeats((lamp.name for lamp in lamps), "lamps", "name")
    for index, sensor in enumerate(sensors):
        # A pressure sensor's own topic is the bare name, so `depth` is free for it.
        taken = sensor.name in TAKEN_NAMES and (sensor.name, getattr(sensor, "type", "")) != ("depth", "pressure")
        if taken or sensor.name in joints:
            raise FieldError(f"{sensor.name} is taken by a topic or frame. Choose another", "sensors", index, "name")
    cameras: list[str] = []
    for key, things in (("sensors", sensors), ("lamps", lamps)):
        for index, thing in enumerate(things):
            if isinstance(thing, Carried) and thing.link and thing.link not in (carriers := [*joints, *cameras]):
                message = f"there is no joint, or camera listed before this, called {thing.link}"
                raise FieldError(f"{message}. {suggest(thing.link, carriers)}", key, index, "link")
            if isinstance(thing, Camera):
                cameras.append(thing.name)


def payload_doubts(sensors: Sequence[Sensor]) -> Iterator[tuple[Place, str]]:
    for index, sensor in enumerate(sensors):
        if isinstance(sensor, Dvl) and not sensor.faces_down:
            yield ("sensors", index, "rpy_deg"), "this turns it away from the seabed. With no rpy_deg, it looks down"
        if isinstance(sensor, Magnetometer) and sensor.variance("{}_t") > 1e-10:
            yield ("sensors", index), "its errors swamp the Earth's field, which is about 5e-5 T. Check their unit"
        if isinstance(sensor, Camera | ImagingSonar) and sensor.horizontal_fov_deg < math.pi:
            yield ("sensors", index, "horizontal_fov_deg"), "very narrow. It is in degrees, not radians"
