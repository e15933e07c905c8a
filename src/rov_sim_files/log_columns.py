"""Files of kind `log_columns`."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from rov_sim_core.fields import ORIGIN, Count, FieldError, Number, Vector
from rov_sim_files.document import Document


def _names(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [str(name) if isinstance(name, int) and not isinstance(name, bool) else name for name in value]
    return [value] if isinstance(value, str) else value


Columns = Annotated[tuple[str, ...], Field(min_length=1, max_length=32), BeforeValidator(_names)]
ATTITUDES = ("quaternion_xyzw", "quaternion_wxyz", "rpy_rad", "rpy_deg")
PARTS = {
    **dict.fromkeys(("position_m", "velocity_m_s", "world_velocity_m_s", "rpy_rad", "rpy_deg"), "xyz"),
    **dict.fromkeys(("angular_velocity_rad_s", "angular_velocity_deg_s"), "xyz"),
    "quaternion_xyzw": "xyzw",
    "quaternion_wxyz": "wxyz",
    "depth_m": "z",
    **dict.fromkeys(("thruster_pwm_us", "thruster_demand", "fins_rad"), ""),
}
"""The keys that name columns, with the fields of a message that one name stands for. With none, it is an array."""


class LogColumns(Document):
    """How to read a log. A column is a heading, or `TOPIC.FIELD`. One name can stand for a message's whole vector."""

    KIND: ClassVar[str] = "log_columns"

    kind: Literal["log_columns"] = "log_columns"
    """What the file describes."""
    time_s: str | None = None
    """A table's column of times. Bags and ArduSub logs have their own."""
    rate_hz: Annotated[Number, Field(ge=0.1, le=10_000)] | None = None
    """Rows a second, for a table with no times."""
    system_id: Annotated[Count, Field(le=255)] | None = None
    """Which vehicle, in a `.tlog` that holds several."""
    world: Literal["enu", "ned", "nwu"] = "enu"
    """The world's axes."""
    body: Literal["flu", "frd"] = "flu"
    """The body's axes."""
    water_density_kg_m3: Annotated[Number, Field(gt=0)] = 1025.0
    """Fresh water is 1000."""
    current_m_s: Vector = ORIGIN
    """A steady current, in the world's axes."""
    position_m: Columns | None = None
    """Of the body's origin."""
    depth_m: Columns | None = None
    """Positive under water. It takes the place of the position's third column."""
    start_depth_m: Annotated[Number, Field(ge=0)] | None = None
    """The depth at the first row, where the log's zero is not the surface."""
    quaternion_xyzw: Columns | None = None
    """From the body's axes to the world's. Give one of these four."""
    quaternion_wxyz: Columns | None = None
    """The same, with w first."""
    rpy_rad: Columns | None = None
    """Roll, pitch and yaw. They may wrap."""
    rpy_deg: Columns | None = None
    """The same, in degrees."""
    velocity_m_s: Columns | None = None
    """Over ground, in the body's axes. With no velocity, it is worked out from the position."""
    world_velocity_m_s: Columns | None = None
    """The same, in the world's axes."""
    angular_velocity_rad_s: Columns | None = None
    """In the body's axes. With none, it is worked out from the attitude."""
    angular_velocity_deg_s: Columns | None = None
    """The same, in degrees."""
    thruster_pwm_us: Columns | None = None
    """In the vehicle's order: 1100 to 1900, and 0 for off."""
    thruster_demand: Columns | None = None
    """The same, from -1 to 1."""
    reversed_thrusters: Annotated[tuple[Annotated[Count, Field(ge=1)], ...], Field(max_length=32)] = ()
    """The places in that list, from 1, of those whose command is logged the other way round."""
    fins_rad: Columns | None = None
    """The angles that were asked for, in the vehicle's order."""
    command_delay_s: Annotated[Number, Field(ge=-10, le=10)] = 0.0
    """From when a command is logged until the vehicle has it. It is negative if it is logged afterwards."""
    scale: dict[str, Number] = {}
    """What to multiply a column by, for a unit that its heading does not give: `{TimeUS: 1e-6, depth: 0.01}`."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        self.one_of(*ATTITUDES)
        for pair in (
            ("time_s", "rate_hz"),
            ("velocity_m_s", "world_velocity_m_s"),
            ("angular_velocity_rad_s", "angular_velocity_deg_s"),
            ("thruster_pwm_us", "thruster_demand"),
        ):
            if any(getattr(self, key) for key in pair):
                self.one_of(*pair)
        for key, parts in PARTS.items():
            if parts and (names := getattr(self, key)) and len(names) not in (1, len(parts)):
                raise FieldError(f"expected {len(parts)} columns, but there are {len(names)}", key)
        return self
