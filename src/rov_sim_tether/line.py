"""One line."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from rov_sim_core import frames
from rov_sim_core.arrays import Array, Record, Records, alone
from rov_sim_files.fields import ORIGIN, Vector
from rov_sim_files.ocean import Ocean
from rov_sim_files.sea_state import Sea
from rov_sim_files.tether import LineMakeUp
from rov_sim_messages.component import State
from rov_sim_messages.signals import LINE_READINGS, NODE_COLUMNS
from rov_sim_tether.contact import CONTACT
from rov_sim_tether.make_up import lump, node_records
from rov_sim_tether.obstacles import OBSTACLE, Surroundings
from rov_sim_tether.readings import ALARMS, measure, part_at, read_nodes
from rov_sim_tether.records import LINE, NO_BODY, WEIGHT, new_nodes
from rov_sim_tether.snaps import note_peaks, pay_out, restart_history
from rov_sim_tether.static_shape import settle
from rov_sim_tether.torsion import frame_angle
from rov_sim_tether.water import in_still_sea, sample
from rov_sim_tether.winch import wind

_PHYSICAL_OF_NODES = ("x", "v", "rest_m", "parted")
_PHYSICAL = ("top", "twist_rad", "payout_m_s", "end_force", "parted")
_CACHE_OF_NODES = (
    *("x_before", "v_before", "bend_before", "shear_before", "director", "twist_force", "along", "tension_n"),
    *("grip_n", "grip_normal", "grip_velocity", "grip_body", "stuck_m"),
)
_CACHE = (
    *("stored_j", "fastest_m_s", "frame_angle_rad", "torque_n_m", "slipping", "end_moment", "clamp_limit"),
    "next_pieces",
)


@dataclass(frozen=True)
class Holder:
    """What holds an end at the start."""

    position_m: ArrayLike
    leaves: ArrayLike
    """The way that the line leaves it. Twist is measured about this, even where the end pivots."""
    clamped: bool = False
    free: bool = False
    force_n: ArrayLike = ORIGIN


class Line:
    """Starts at rest, in equilibrium with the current. Raises `BlockedError` if a structure is in the way."""

    def __init__(
        self,
        make_up: LineMakeUp,
        ocean: Ocean,
        surroundings: Surroundings,
        holders: Sequence[Holder],
        paid_out_m: float = math.inf,
    ) -> None:
        self.surroundings, self._whole = surroundings, node_records(make_up, ocean)
        self.record: Record = np.zeros(1, LINE)[0]
        self.hulls: Records = np.zeros(0, OBSTACLE)
        self.contacts: Records = np.zeros(12 * len(self._whole) + 1000, CONTACT)
        shears = any(section.shear_stiffness_n for section in make_up.sections)
        self.shear_rows = new_nodes(2 * len(self._whole) * shears)
        self.targets: Array = self.record["target"]
        """Where the two ends are held at the end of the next step."""
        self.end_force_n: Array = self.record["end_force"]
        """On what holds each end."""
        record = self.record
        self.sea, self._terrain = Sea(ocean), ocean.terrain
        in_still_sea(self._whole, self.sea, self._terrain)
        record["friction"], record["slip_at_n"] = ocean.seabed_friction, math.inf
        self._put_on_drum(make_up.length_m - paid_out_m)
        self.nodes: Records = self._whole[record["top"] :]
        """Those that are off the drum."""
        held = max(1e3 * (self._whole["axial_n"] / self._whole["whole_m"]).max(), 1e8) * np.eye(3)
        for end, holder in enumerate(holders):
            turn = frames.rotation_with_z_along(np.multiply(holder.leaves, -1.0 if end else 1.0))
            record["axis"][end], record["reference"][end] = turn[:, 2], turn[:, 0]
            record["target"][end], record["load"][end] = holder.position_m, holder.force_n
            record["held"][end] = not holder.free
            record["spring"][end], record["clamp_limit"][end] = (
                held * (not holder.free),
                math.inf if holder.clamped else 0,
            )
        lump(record, self.nodes, 0, len(self.nodes))
        record["weight_n"] = self.nodes["lumped"][:, WEIGHT].sum()
        self.settled = self.lay(make_up.route_m, 0.0)
        if all(section.torsional_stiffness_n_m2 for section in make_up.sections) and not any(h.free for h in holders):
            shares = [section.length_m / section.torsional_stiffness_n_m2 for section in make_up.sections]
            record["twist_damping_s"] = np.average(
                [one.torsional_damping_s for one in make_up.sections], weights=shares
            )
            record["twists"], record["frame_angle_rad"] = 1, frame_angle(record, self.nodes)[0]

    def lay(self, route_m: Sequence[Vector], time_s: float) -> bool:
        """At rest between its targets. Returns whether that is in equilibrium."""
        arrays = self.record, self.nodes, self.shear_rows, self.surroundings, self.contacts
        self.record["next_pieces"] = 0
        settled = settle(*arrays, route_m, lambda: self.feel(time_s, 0.0))
        if self.record["twists"]:
            self.record["frame_angle_rad"] = frame_angle(self.record, self.nodes)[0]
        return settled

    def _put_on_drum(self, length_m: float) -> None:
        whole, top = self._whole, 0
        while top < len(whole) - 3 and length_m > whole["whole_m"][top] / 2:
            length_m, top = length_m - whole["whole_m"][top], top + 1
        self.record["top"] = top
        whole["rest_m"][top] -= length_m if top or length_m > 0 else 0.0

    def twist_by(self, angle_rad: float) -> None:
        self.record["twist_rad"] += angle_rad * self.record["twists"]
        measure(self.record, self.nodes, len(self.shear_rows) > 0, 1.0)

    @property
    def solver_arguments(self) -> tuple[Records, Records, Records, Records, Records, Records, Records]:
        """The first arguments of `stepping.advance`."""
        around = self.surroundings
        return alone(self.record), self.nodes, self.shear_rows, around.obstacles, around.tree, self.hulls, self.contacts

    def feel(self, time_s: float, step_s: float) -> None:
        """Call before the step that ends at `time_s`, and after `wind`."""
        if self.sea.varies or not self._terrain.is_flat:
            sample(self.nodes, self.sea, self._terrain, time_s, step_s)

    def wind(self, wanted_m_s: float, acceleration_m_s2: float, step_s: float) -> None:
        """Call before a step. Positive pays out."""
        wind(alone(self.record), self._whole, wanted_m_s, acceleration_m_s2, step_s)
        self.nodes = self._whole[self.record["top"] :]

    def in_pieces(self, step_s: float, count: int) -> Iterator[float]:
        """Cuts a step that has been wound for. Yields the share of it that is done by the end of each piece.

        The caller sets the targets and advances by one piece each time, and then calls `after_pieces`.
        """
        lines, piece_s = alone(self.record), step_s / count
        if self.record["next_pieces"] != count:
            restart_history(self.nodes, piece_s)
        pay_out(lines, self.nodes, -step_s)
        for piece in range(count):
            pay_out(lines, self.nodes, piece_s)
            yield (piece + 1) / count
            note_peaks(lines, self.nodes, piece == 0)

    def after_pieces(self, step_s: float, next_pieces: int) -> None:
        """`next_pieces` is how many the next step is to be cut into, or 0 if the snap is over."""
        self.record["next_pieces"] = next_pieces
        if not next_pieces:
            restart_history(self.nodes, step_s)

    def part(self, from_end_m: float) -> None:
        """A line parts only once."""
        if not self.record["parted"]:
            last = len(self.nodes) - 2
            at = last - int(np.searchsorted(np.cumsum(self.nodes["rest_m"][last::-1]), from_end_m))
            part_at(self.record, self.nodes, at)

    def read(self, turns: float = 0.0) -> tuple[Array, Array, list[str]]:
        """The `NODE_COLUMNS`, the `LINE_READINGS` and the alarms. `turns` are those of what is on its end."""
        points, readings = np.empty((len(self.nodes), len(NODE_COLUMNS))), np.empty(len(LINE_READINGS))
        sounding = read_nodes(alone(self.record), self.nodes, turns, points, readings)
        return points, readings, [text for bit, text in enumerate(ALARMS) if sounding >> bit & 1] if sounding else []

    def save(self) -> State:
        def copies(of_nodes: Sequence[str], of_line: Sequence[str]) -> dict[str, Array]:
            nodes = {f"nodes/{key}": self.nodes[key].astype(float) for key in of_nodes}
            return nodes | {key: np.array(self.record[key], dtype=float) for key in of_line}

        return State(
            copies(_PHYSICAL_OF_NODES, _PHYSICAL), copies(_CACHE_OF_NODES, _CACHE) | {"sea_seed": self.sea.seed_words}
        )

    def restore(self, state: State) -> None:
        self._whole["rest_m"], self._whole["parted"] = self._whole["whole_m"], 0
        saved, top = state.physical | state.cache, float(state.physical["top"])
        rubbed = saved["nodes/grip_body"]
        if not (0 <= top <= len(self._whole) - 2 and ((rubbed >= NO_BODY) & (rubbed < len(self.hulls))).all()):
            raise ValueError("the state is not one of this line")  # and kernels check no index
        self.nodes = self._whole[int(top) :]
        shifted = self.sea.varies
        self.sea.restore(saved.get("sea_seed"))
        if shifted and not self.sea.varies:
            in_still_sea(self._whole, self.sea, self._terrain)
        for key in (*_PHYSICAL_OF_NODES, *_CACHE_OF_NODES):
            self.nodes[key] = saved[f"nodes/{key}"]
        for key in (*_PHYSICAL, *_CACHE):
            self.record[key] = saved[key]
        self.record["was_cut"] = 0
        lump(self.record, self.nodes, 0, len(self.nodes))
