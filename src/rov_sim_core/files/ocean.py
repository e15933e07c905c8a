"""The water and the seabed, in a scenario or cable file."""

from typing import Annotated

from pydantic import Field

from rov_sim_core.files.fields import ORIGIN, Block, FieldError, NonNegative, Positive, Vector


class Ocean(Block):
    """A steady, uniform sea over a flat seabed."""

    depth_m: Annotated[Positive, Field(le=12_000)] = 100.0
    """The seabed is at z = -depth."""
    density_kg_m3: Positive = 1025.0
    """Fresh water is 1000."""
    current_m_s: Vector = ORIGIN
    """The way the water flows: east, north, up."""
    gravity_m_s2: NonNegative = 9.81
    """The acceleration of gravity."""
    seabed_friction: NonNegative = 0.5
    """Coulomb coefficient, for vehicles and tethers."""

    def refuse_buried(self, z_m: float, *place: str | int) -> None:
        if z_m < -self.depth_m:
            advice = f"which is at z = {-self.depth_m:g}. Raise it, or set ocean.depth_m"
            raise FieldError(f"z = {z_m:g} is under the seabed, {advice}", *place)
