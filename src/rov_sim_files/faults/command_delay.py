"""All that the pilot sends arrives late. The engine holds it back, before any component sees it."""

from rov_sim_files.faults.kind import FaultKind, no_target

KIND = FaultKind(targets=no_target, settings={"delay_s": 0.8}, impair=None)
