"""The current changes. The fault board eases the change in, and each tick's inputs say how far it has got."""

from rov_sim_files.faults.kind import FaultKind, no_target

KIND = FaultKind(targets=no_target, settings={"current_m_s": None}, of_the_sea=True, impair=None)
