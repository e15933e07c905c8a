"""A vehicle loses its power, and so does any that hangs below it."""

from rov_sim_files.faults.impairments import Impairments, Strike
from rov_sim_files.faults.kind import FaultKind, no_target


def impair(impaired: Impairments, strike: Strike) -> None:
    impaired.blacked_out[strike.vehicle] = 1.0


KIND = FaultKind(targets=no_target, impair=impair)
