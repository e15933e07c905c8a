"""A manipulator in a vehicle file."""

import math
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from rov_sim_core.files.fields import (
    ORIGIN,
    Block,
    Direction,
    FieldError,
    NonNegative,
    Number,
    Positive,
    Range,
    TopicName,
    Vector,
    refuse_repeats,
)

_TURNING_KEYS = ("range_deg", "max_rate_deg_s", "max_torque_n_m", "stow_deg")
_SLIDING_KEYS = ("range_m", "max_rate_m_s", "max_force_n", "stow_m")


class Link(Block):
    """A rod that runs along +x from its joint. A gripper has two, its jaws, which share these totals."""

    length_m: Positive
    """From this joint to the next."""
    radius_m: Positive
    """For collisions, drag and inertia."""
    mass_kg: Positive
    """In air."""
    volume_m3: NonNegative = 0.0
    """Water displaced."""
    drag: NonNegative = 0.0
    """Cross-flow drag coefficient, on diameter x length."""
    added_mass: NonNegative = 1.0
    """Added mass over displaced mass, in every direction."""


class Gains(Block):
    """Effort = kp error + ki integral of error + kd rate error, in SI units and radians."""

    kp: Positive
    """Proportional gain."""
    ki: NonNegative = 0.0
    """Integral gain."""
    kd: NonNegative = 0.0
    """Derivative gain."""


class Joint(Block):
    """A joint, its servo, and the link that it moves."""

    name: TopicName
    """Outside the file, the joint is called `<arm>_<name>`."""
    type: Literal["revolute", "prismatic", "gripper"] = "revolute"
    """A gripper is a revolute jaw and its mirror image, closed at 0. It comes last."""
    axis: Direction
    """In the frame of the link before."""
    position_m: Vector | None = None
    """In the frame of the link before. At that link's tip, if left out."""
    rpy_deg: Vector = ORIGIN
    """A fixed turn that comes before the joint's own, and turns `axis` too."""
    range_deg: Range | None = None
    """Stops of a revolute joint or gripper."""
    max_rate_deg_s: Positive | None = None
    """Its top rate."""
    max_torque_n_m: Positive | None = None
    """The most that its servo gives."""
    stow_deg: Number | None = None
    """Where it starts and stows. As near 0 as it goes, if left out."""
    range_m: Range | None = None
    """Stops of a prismatic joint."""
    max_rate_m_s: Positive | None = None
    """Its top rate."""
    max_force_n: Positive | None = None
    """The most that its servo gives."""
    stow_m: Number | None = None
    """Where it starts and stows."""
    pid: Gains | None = None
    """If left out: full effort at an error of 2 degrees or 5 mm, well damped."""
    link: Link
    """What the joint moves."""

    @property
    def slides(self) -> bool:
        return self.type == "prismatic"

    @property
    def limits(self) -> tuple[float, float]:
        low, high = self.range_m or self.range_deg or (0.0, 0.0)
        return self._si(low), self._si(high)

    @property
    def max_rate(self) -> float:
        return self._si(self.max_rate_m_s or self.max_rate_deg_s or 0.0)

    @property
    def max_effort(self) -> float:
        return self.max_force_n or self.max_torque_n_m or 0.0

    @property
    def stow(self) -> float:
        low, high = self.limits
        return min(max(self._si(self.stow_m or self.stow_deg or 0.0), low), high)

    @property
    def gains(self) -> Gains:
        kp = self.max_effort / (0.005 if self.slides else math.radians(2.0))
        return self.pid or Gains.model_construct(kp=kp, ki=2.0 * kp, kd=0.08 * kp)

    def _si(self, value: float) -> float:
        return value if self.slides else math.radians(value)

    @model_validator(mode="after")
    def _check(self) -> Self:
        own, other = (_SLIDING_KEYS, _TURNING_KEYS) if self.slides else (_TURNING_KEYS, _SLIDING_KEYS)
        for wrong, right in zip(other, own, strict=True):
            if getattr(self, wrong) is not None:
                raise FieldError(f"a {self.type} joint takes {right} instead", wrong)
        for key in own[:3]:
            if getattr(self, key) is None:
                raise FieldError(f"{key} is missing. Add it here")
        (low, high), stow = getattr(self, own[0]), getattr(self, own[3])
        if stow is not None and not low <= stow <= high:
            raise FieldError(f"{stow:g} is outside {own[0]}. Choose from {low:g} to {high:g}", own[3])
        return self


class Arm(Block):
    """A serial chain on the hull."""

    name: TopicName
    """Its name in topics and frames."""
    position_m: Vector = ORIGIN
    """Its mount, in the body frame."""
    rpy_deg: Vector = ORIGIN
    """The mount's attitude."""
    joints: Annotated[tuple[Joint, ...], Field(min_length=1, max_length=12)]
    """From the shoulder out."""

    @property
    def joint_names(self) -> list[str]:
        return [f"{self.name}_{joint.name}" for joint in self.joints]

    @model_validator(mode="after")
    def _check(self) -> Self:
        refuse_repeats((joint.name for joint in self.joints), "joints", "name")
        for index, joint in enumerate(self.joints[:-1]):
            if joint.type == "gripper":
                raise FieldError("a gripper must be the arm's last joint. Move it there", "joints", index, "type")
        return self
