"""A cable on its own, between ends that are held or driven."""

from collections.abc import Iterator

import numpy as np

from rov_sim_core.errors import DivergenceError
from rov_sim_core.files.tether import Cable
from rov_sim_tether.line import Line


def run_cable(cable: Cable) -> Iterator[tuple[float, Line]]:
    """The time and the line, at the start and after every step."""
    line = Line(cable, cable.ocean, cable.start.position_m, cable.end.position_m)
    driven = [
        (line.targets[index], np.array(end.position_m), np.array(end.motion.amplitude_m), end.motion)
        for index, end in enumerate((cable.start, cable.end))
        if end.motion
    ]
    yield 0.0, line
    for tick in range(1, round(cable.duration_s / cable.step_s) + 1):
        time_s = tick * cable.step_s
        for target, center, amplitude, motion in driven:
            target[:] = center + motion.share(time_s) * amplitude
        if not line.advance(cable.step_s):
            raise DivergenceError("tether", time_s, "its solve did not converge")
        yield time_s, line
