"""A winch neither turns nor gives line."""

from rov_sim_files.faults.impairments import Impairments, Strike
from rov_sim_files.faults.kind import FaultKind
from rov_sim_files.scenario import Deployment


def targets(vehicle: Deployment) -> list[str] | None:
    return None if vehicle.tether and vehicle.tether.winch else []


def impair(impaired: Impairments, strike: Strike) -> None:
    impaired.winch_jammed[strike.vehicle] = 1.0


KIND = FaultKind(targets=targets, impair=impair)
