"""A sensor, a camera or a sonar falls silent."""

from rov_sim_files.faults.impairments import Impairments, Strike
from rov_sim_files.faults.kind import FaultKind
from rov_sim_files.scenario import Deployment


def targets(vehicle: Deployment) -> list[str]:
    return [sensor.name for sensor in vehicle.model.sensors]


def impair(impaired: Impairments, strike: Strike) -> None:
    impaired.sensor_silent[impaired.instruments.rows(strike)] = 1.0
    impaired.picture_lost[impaired.imagers.rows(strike)] = 1.0


KIND = FaultKind(targets=targets, impair=impair)
