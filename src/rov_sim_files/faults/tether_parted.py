"""A tether is cut. Only a rewind mends it."""

from rov_sim_files.faults.impairments import Impairments, Strike
from rov_sim_files.faults.kind import FaultKind
from rov_sim_files.scenario import Deployment


def targets(vehicle: Deployment) -> list[str] | None:
    return None if vehicle.tether else []


def impair(impaired: Impairments, strike: Strike, at_m: float) -> None:
    impaired.tether_cut_m[strike.vehicle] = at_m


KIND = FaultKind(targets=targets, settings={"at_m": 5.0}, can_end=False, impair=impair)
