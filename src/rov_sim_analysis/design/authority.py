"""What the thrusters can do, and what is left when one fails."""

from typing import Any

import numpy as np

from rov_sim_core.arrays import Rows
from rov_sim_dynamics.control.allocator import Allocator
from rov_sim_messages.signals import AXES


def authority(thrusters: Rows) -> dict[str, Any]:
    """At the bollard: the most on each axis, in N or N m, that leaves the other controlled axes at zero."""
    allocator = Allocator(thrusters)
    limits = np.column_stack([allocator.most_positive, allocator.most_negative])
    return {
        "authority": {
            axis: dict(zip(("positive", "negative"), own.tolist(), strict=True))
            for axis, own in zip(AXES, limits, strict=True)
        },
        "uncontrollable": [axis for axis, controlled in zip(AXES, allocator.controls, strict=True) if not controlled],
    }


def losses(names: list[str], thrusters: Rows) -> dict[str, Any]:
    """For each thruster: the share of each axis's authority that is left without it, and the axes that are lost."""
    whole, found = Allocator(thrusters), {}
    for index, name in enumerate(names):
        rest = Allocator(np.delete(thrusters, index))
        before, after = (fitted.most_positive + fitted.most_negative for fitted in (whole, rest))
        found[name] = {
            "authority_left": {axis: float(after[i] / before[i]) for i, axis in enumerate(AXES) if before[i] > 0},
            "axes_lost": [axis for i, axis in enumerate(AXES) if whole.controls[i] and not rest.controls[i]],
        }
    return found
