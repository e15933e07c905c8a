"""A lamp goes out."""

from rov_sim_files.faults.impairments import Impairments, Strike
from rov_sim_files.faults.kind import FaultKind
from rov_sim_files.scenario import Deployment


def targets(vehicle: Deployment) -> list[str]:
    return [lamp.name for lamp in vehicle.model.lamps]


def impair(impaired: Impairments, strike: Strike) -> None:
    impaired.lamp_lost[impaired.lamps.rows(strike)] = 1.0


KIND = FaultKind(targets=targets, strikes_all_if_unnamed=True, impair=impair)
