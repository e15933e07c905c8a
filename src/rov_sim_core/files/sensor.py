"""A sensor's place on a vehicle."""

from typing import Annotated, Literal

from pydantic import Field

from rov_sim_core.files.fields import ORIGIN, Block, Count, Positive, TopicName, Vector


class Sensor(Block):
    """A sensor's mount and settings. They are checked and stored, but this release gives no readings."""

    name: TopicName
    """Its name."""
    type: Literal["imu", "pressure", "dvl", "camera"]
    """What it is."""
    rate_hz: Positive = 10.0
    """Samples a second."""
    position_m: Vector = ORIGIN
    """In the body frame."""
    rpy_deg: Vector = ORIGIN
    """Its attitude."""
    max_range_m: Positive | None = None
    """Of a DVL."""
    size_px: tuple[Count, Count] | None = None
    """A camera's width and height."""
    horizontal_fov_deg: Annotated[Positive, Field(lt=180)] | None = None
    """A camera's field of view."""
