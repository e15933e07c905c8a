"""The water gets murkier, or clearer."""

from rov_sim_files.faults.impairments import Impairments, Strike
from rov_sim_files.faults.kind import FaultKind, no_target


def impair(impaired: Impairments, strike: Strike, visibility_m: float) -> None:
    impaired.visibility_m[()] = visibility_m


KIND = FaultKind(targets=no_target, settings={"visibility_m": 2.0}, of_the_sea=True, impair=impair)
