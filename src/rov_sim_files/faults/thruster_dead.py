"""A thruster gets no demand, and runs down."""

from rov_sim_files.faults.impairments import Impairments, Strike
from rov_sim_files.faults.kind import FaultKind, thrusters_of


def impair(impaired: Impairments, strike: Strike) -> None:
    impaired.demand_mix[impaired.thrusters.rows(strike)] = 0.0


KIND = FaultKind(targets=thrusters_of, impair=impair)
