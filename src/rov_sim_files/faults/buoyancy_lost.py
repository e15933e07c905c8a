"""A float floods or breaks off."""

import math

from rov_sim_core.fields import Vector
from rov_sim_files.faults.impairments import Impairments, Strike
from rov_sim_files.faults.kind import FaultKind, no_target


def impair(impaired: Impairments, strike: Strike, lift_kg: float, position_m: Vector | None) -> None:
    impaired.lost_lift_kg[strike.vehicle] = lift_kg
    impaired.lost_lift_at_m[strike.vehicle] = position_m or math.nan


KIND = FaultKind(targets=no_target, settings={"lift_kg": None, "position_m": None}, impair=impair)
