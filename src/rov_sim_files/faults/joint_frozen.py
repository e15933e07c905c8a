"""A joint stops, and takes no command."""

from rov_sim_files.faults.impairments import Impairments, Strike
from rov_sim_files.faults.kind import FaultKind, joints_of


def impair(impaired: Impairments, strike: Strike) -> None:
    impaired.joint_frozen[impaired.joints.rows(strike)] = 1.0


KIND = FaultKind(targets=joints_of, impair=impair)
