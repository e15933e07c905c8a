"""Lines: a vehicle's tether, and files of kind `cable`."""

import math
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from rov_sim_core.files.document import Document
from rov_sim_core.files.fields import ORIGIN, Block, Count, FieldError, NonNegative, Positive, Vector
from rov_sim_core.files.ocean import Ocean

MOST_STRAIN_AT_START = 0.05


class Section(Block):
    """A length of line with the same properties throughout."""

    length_m: Annotated[Positive, Field(ge=0.01, le=20_000)]
    """Unstretched."""
    diameter_m: Positive
    """For buoyancy, added mass and drag."""
    mass_kg_m: Positive
    """In air."""
    axial_stiffness_n: Positive
    """EA."""
    axial_damping_n_s: NonNegative | None = None
    """Tension per unit strain rate. If left out, 0.8 l sqrt(EA m) for segments of length l."""
    bending_stiffness_n_m2: NonNegative = 0.0
    """EI."""
    normal_drag: NonNegative = 0.0
    """Drag coefficient across the line, on diameter x length."""
    tangential_drag: NonNegative = 0.0
    """Drag coefficient along it, on the surface: pi x diameter x length."""
    normal_added_mass: NonNegative = 0.0
    """Added mass across it, over the displaced mass."""


class LineMakeUp(Block):
    """What a line is made of."""

    segments: Annotated[Count, Field(ge=2, le=5000)] = 200
    """How many pieces it is cut into, shared among the sections by length."""
    sections: Annotated[tuple[Section, ...], Field(min_length=1, max_length=100)]
    """From the top down."""

    @property
    def length_m(self) -> float:
        return sum(section.length_m for section in self.sections)

    def refuse_too_short(self, span_m: float, *place: str | int) -> None:
        if span_m > self.length_m * (1 + MOST_STRAIN_AT_START):
            raise FieldError(
                f"the line is {self.length_m:g} m long, but its ends are {span_m:.1f} m apart. "
                "Lengthen it, or bring the ends closer",
                *place,
                "sections",
            )

    @model_validator(mode="after")
    def _check_segments(self) -> Self:
        if self.segments < len(self.sections):
            raise FieldError(f"{len(self.sections)} sections need at least as many segments", "segments")
        return self


class Tether(LineMakeUp):
    """A line from a fixed point to the vehicle. It starts at rest, in equilibrium with the current."""

    top_m: Vector
    """The fixed end, in the world frame."""
    attachment_m: Vector = ORIGIN
    """The other end, in the body frame (FLU)."""


class Motion(Block):
    """amplitude x sin(2 pi t / period), eased in over `ramp_s` by 3 s^2 - 2 s^3."""

    amplitude_m: Vector
    """East, north, up."""
    period_s: Positive
    """Of the sine."""
    ramp_s: NonNegative = 0.0
    """Time to full amplitude."""

    def share(self, time_s: float) -> float:
        """The displacement at `time_s`, over the amplitude."""
        s = min(time_s / self.ramp_s, 1.0) if self.ramp_s else 1.0
        return math.sin(math.tau * time_s / self.period_s) * s * s * (3 - 2 * s)


class CableEnd(Block):
    """An end that is held, or driven."""

    position_m: Vector
    """In the world frame."""
    motion: Motion | None = None
    """About that position."""


class Cable(LineMakeUp, Document):
    """A line on its own between two ends."""

    KIND: ClassVar[str] = "cable"

    kind: Literal["cable"] = "cable"
    """What the file describes."""
    duration_s: Annotated[Positive, Field(le=86_400)] = 60.0
    """How long it runs."""
    step_s: Annotated[Positive, Field(ge=1e-4, le=1.0)] = 0.01
    """The time step."""
    ocean: Ocean = Ocean()
    """The water round it."""
    start: CableEnd
    """The end at which the first section begins."""
    end: CableEnd
    """The other end."""

    @model_validator(mode="after")
    def _check_span(self) -> Self:
        self.refuse_too_short(math.dist(self.start.position_m, self.end.position_m))
        return self
