"""A joint obeys, but runs away whenever it is left alone."""

import math

from rov_sim_files.faults.impairments import Impairments, Strike
from rov_sim_files.faults.kind import RATES, FaultKind, joints_of


def impair(impaired: Impairments, strike: Strike, rate_deg_s: float | None, rate_m_s: float | None) -> None:
    impaired.joint_creep[impaired.joints.rows(strike)] = rate_m_s or math.radians(rate_deg_s or 0.0)


KIND = FaultKind(targets=joints_of, settings=RATES, impair=impair)
