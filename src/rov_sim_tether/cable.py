"""A cable on its own, between ends that are held, driven or free."""

import math
from collections.abc import Iterator

import numpy as np

from rov_sim_core.errors import DivergenceError
from rov_sim_core.kernels import bound
from rov_sim_files.cable import Cable
from rov_sim_tether.line import Holder, Line
from rov_sim_tether.obstacles import Surroundings
from rov_sim_tether.snaps import PIECES_BETWEEN_HELD_ENDS, SUDDEN_SHARE, advance_unless_sudden
from rov_sim_tether.static_shape import BlockedError
from rov_sim_tether.stepping import advance


def cable_at_rest(cable: Cable) -> Line:
    chord = np.subtract(cable.end.position_m, cable.start.position_m) + np.array([0, 0, 1e-9])
    holders = [
        Holder(end.position_m, end.direction or sense * chord, end.direction is not None, end.free, end.force_n)
        for end, sense in ((cable.start, 1), (cable.end, -1))
    ]
    try:
        line = Line(cable, cable.ocean, Surroundings(cable.site, cable.ocean.terrain), holders)
    except BlockedError as error:
        raise cable.error(str(error), "route_m" if cable.route_m else "start") from None
    line.twist_by(math.radians(cable.end.twist_deg - cable.start.twist_deg))
    return line


def run_cable(cable: Cable, seed: int = 0) -> Iterator[tuple[float, Line]]:
    """The time and the line, at the start and after every step."""
    line = cable_at_rest(cable)
    line.sea.reseed(seed)
    ends = zip(line.targets, (cable.start, cable.end), strict=True)
    driven = [(target, target.copy(), end.motion) for target, end in ends if end.motion]
    step_s, piece_s = cable.step_s, cable.step_s / PIECES_BETWEEN_HELD_ENDS
    step_whole = bound(advance_unless_sudden, *line.solver_arguments, step_s)

    def drive(time_s: float) -> None:
        for target, center, motion in driven:
            np.add(center, motion.displacement(time_s), out=target)

    def step_in_pieces(time_s: float) -> bool:
        """Returns whether the tension still swings."""
        for done in line.in_pieces(step_s, PIECES_BETWEEN_HELD_ENDS):
            drive(time_s - (1 - done) * step_s)
            if not advance(*line.solver_arguments, piece_s):
                raise DivergenceError("tether", time_s, "its solve did not converge")
        record = line.record
        record["highest_n"] = max(record["highest_n"], *record["peak_n"])
        swing_n = max(record["peak_n"] - record["trough_n"])
        swings = swing_n > SUDDEN_SHARE / 2 * max(record["highest_n"], record["weight_n"])
        line.after_pieces(step_s, PIECES_BETWEEN_HELD_ENDS if swings else 0)
        return swings

    yield 0.0, line
    snapping = False
    for tick in range(1, round(cable.duration_s / step_s) + 1):
        time_s = tick * step_s
        drive(time_s)
        line.feel(time_s, step_s)
        if snapping or not step_whole():
            snapping = step_in_pieces(time_s)
        yield time_s, line
