"""The shape in which a line rests between two held ends."""

import numpy as np

from rov_sim_core import frames
from rov_sim_core.arrays import Array, Record, Records
from rov_sim_tether.stepping import measure, newton

_MOST_STEPS = 1500
_AT_REST_M_S = 1e-7
_NEARLY_AT_REST_M_S = 1e-4


def settle(line: Record, nodes: Records) -> bool:
    """Put the line at rest in equilibrium between its targets. Returns whether it got there.

    From an arc of the right length it takes implicit steps from rest, each longer than the last
    while Newton's method keeps up. Friction is left out, so the shape does not depend on the way there.
    """
    nodes["x"], nodes["seabed_n"] = _first_guess(line, nodes), 0.0
    nodes["v_hat"], step_s, settled = 0.0, 0.05, False
    shortest_m = float(nodes["rest_m"][:-1].min())
    for attempt in range(_MOST_STEPS):
        nodes["x_hat"], nodes["v"] = nodes["x"], 0.0
        iterations = newton(line, nodes, step_s, 1e-6 * shortest_m / step_s)
        if not iterations:
            nodes["x"], step_s = nodes["x_hat"], step_s / 2
            continue
        # A slack part has no one shape, and would creep for ever.
        loose = attempt > 200 or (nodes["length_m"] < nodes["rest_m"]).any()
        settled = step_s > 2 and np.abs(nodes["v"]).max() < (_NEARLY_AT_REST_M_S if loose else _AT_REST_M_S)
        if settled:
            break
        # Drag follows the line's direction one step late, which can keep very long steps swinging.
        step_s = min(step_s * (2.0 if iterations < 10 else 1.2), max(1e3 * 0.98 ** max(attempt - 100, 0), 2.5))
    nodes["v"] = nodes["v_before"] = 0.0
    nodes["x_before"] = nodes["x"]
    measure(line, nodes)
    return bool(settled)


def _first_guess(line: Record, nodes: Records) -> Array:
    """A parabola bulging the way the line is loaded. What the seabed or surface stops goes sideways."""
    start, end = np.array(line["target"])
    along = np.concatenate([[0.0], np.cumsum(nodes["rest_m"][:-1])])
    chord, length = end - start, along[-1]
    share = np.linspace(0, 1, 8 * len(nodes))[:, None]
    straight, bulge = start + share * chord, 4 * share * (1 - share)

    axis = frames.unit(chord) if np.linalg.norm(chord) > 1e-9 else np.array([0.0, 0.0, 1.0])
    flow = line["current"] - (line["current"] @ axis) * axis
    load = nodes["normal_drag"].sum() * np.linalg.norm(flow) * flow
    load[2] += (nodes["buoyancy_n"] - nodes["weight_n"]).sum() - 1e-9
    sideways = np.cross(axis, [0.0, 0.0, 1.0]) if abs(axis[2]) < 0.999 else np.array([1.0, 0.0, 0.0])
    sideways = frames.unit(sideways) * (1.0 if sideways @ line["current"] >= 0 else -1.0)
    lowest = min(line["seabed_z"] + nodes["radius_m"].max(), start[2], end[2])
    highest = np.maximum(straight[:, 2], 0.0)

    def curve(size: float) -> Array:
        aside = 1e-3 * size + max(size - 4 * length, 0.0)
        points: Array = straight + bulge * (size * frames.unit(load) + aside * sideways)
        points[:, 2] = np.clip(points[:, 2], lowest, highest)
        return points

    def distances(points: Array) -> Array:
        return np.concatenate([[0.0], np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1))])

    small, large = 0.0, 5 * length
    for _ in range(40):
        middle = (small + large) / 2
        small, large = (middle, large) if distances(curve(middle))[-1] < length else (small, middle)
    points = curve(small)
    reached = distances(points)
    return np.column_stack([np.interp(along / length * reached[-1], reached, axis) for axis in points.T])
