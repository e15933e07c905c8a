"""A thruster keeps a given demand, or the one that it had."""

from rov_sim_files.faults.impairments import Impairments, Strike
from rov_sim_files.faults.kind import FaultKind, thrusters_of


def impair(impaired: Impairments, strike: Strike, demand: float | None) -> None:
    impaired.demand_mix[impaired.thrusters.rows(strike)] = (0.0, 1.0, 0.0) if demand is None else (0.0, 0.0, demand)


KIND = FaultKind(targets=thrusters_of, settings={"demand": None}, impair=impair)
