"""A thruster gives only a share of its thrust and torque."""

from rov_sim_files.faults.impairments import Impairments, Strike
from rov_sim_files.faults.kind import FaultKind, thrusters_of


def impair(impaired: Impairments, strike: Strike, thrust_share: float) -> None:
    impaired.thrust_share[impaired.thrusters.rows(strike)] = thrust_share


KIND = FaultKind(targets=thrusters_of, settings={"thrust_share": 0.4}, impair=impair)
