"""A camera gives no picture."""

from rov_sim_files.faults.impairments import Impairments, Strike
from rov_sim_files.faults.kind import FaultKind
from rov_sim_files.imaging import Camera
from rov_sim_files.scenario import Deployment


def targets(vehicle: Deployment) -> list[str]:
    return [sensor.name for sensor in vehicle.model.sensors if isinstance(sensor, Camera)]


def impair(impaired: Impairments, strike: Strike) -> None:
    for row in impaired.cameras.rows(strike):
        impaired.picture_lost[impaired.imagers.index(impaired.cameras[row])] = 1.0


KIND = FaultKind(targets=targets, strikes_all_if_unnamed=True, impair=impair)
