"""A sensor repeats its last reading, with fresh stamps."""

from rov_sim_files.faults.impairments import Impairments, Strike
from rov_sim_files.faults.kind import FaultKind, instruments_of


def impair(impaired: Impairments, strike: Strike) -> None:
    impaired.sensor_frozen[impaired.instruments.rows(strike)] = 1.0


KIND = FaultKind(targets=instruments_of, impair=impair)
