"""A sensor's error grows. Each kind of sensor says how."""

from rov_sim_files.faults.impairments import Impairments, Strike
from rov_sim_files.faults.kind import RATES, FaultKind, instruments_of


def impair(impaired: Impairments, strike: Strike, rate_deg_s: float | None, rate_m_s: float | None) -> None:
    impaired.sensor_drift[impaired.instruments.rows(strike)] = rate_deg_s or rate_m_s or 0.0, strike.since_s


KIND = FaultKind(targets=instruments_of, settings=RATES, impair=impair)
