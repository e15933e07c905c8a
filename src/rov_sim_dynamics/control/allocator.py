"""From a wanted wrench to the thrust of each thruster."""

import numpy as np

from rov_sim_core.arrays import Array, Records
from rov_sim_core.kernels import allocating_kernel, bound
from rov_sim_core.vectors import solve_in_place
from rov_sim_dynamics.thrusters import configuration_matrix
from rov_sim_messages.signals import AXES

_PRIORITY = ("surge", "heave", "yaw", "sway", "roll", "pitch")
_LEAST_AUTHORITY = 0.05
_REGULARIZATION = 1e-10
_LEVELS = 2.0**36
"""Thrusts are rounded to this many, so that round-off gives a symmetric vehicle no asymmetric push."""


class Allocator:
    """Least-effort thrusts that give the largest possible share of a wrench, in its own direction.

    A layout that cannot drive all six axes independently controls as many as it can, taken in the
    order surge, heave, yaw, sway, roll, pitch. The rest get whatever follows from those.
    """

    def __init__(self, thrusters: Records) -> None:
        self._capacity = thrusters["forward_n"].copy()
        self._lower = -thrusters["reverse_n"] / self._capacity
        matrix = configuration_matrix(thrusters) * self._capacity
        lever = max(np.linalg.norm(thrusters["position"], axis=1).max(initial=0.0), 0.01)
        axes = _independent_axes(configuration_matrix(thrusters) / np.repeat([1.0, lever], 3)[:, None])
        self.controls = np.isin(np.arange(6), axes)
        # Orthonormal rows keep the solve equally well conditioned for every vehicle.
        basis, triangle = np.linalg.qr(matrix[axes].T)
        self._columns = np.ascontiguousarray(basis)
        self._to_basis = np.zeros((len(axes), 6))
        self._to_basis[:, axes] = np.linalg.inv(triangle.T)
        fixed = self._columns, self._to_basis, self._lower, self._capacity
        self._allocate = bound(_allocate, *fixed, then=(np.zeros(6), self._lower))
        beyond = 10 * np.abs(matrix).sum(axis=1) * self.controls
        self.most_positive, self.most_negative = (
            np.array([beyond[axis] * self.allocate(sign * beyond * unit)[1] for axis, unit in enumerate(np.eye(6))])
            for sign in (1.0, -1.0)
        )

    def allocate(self, wrench: Array) -> tuple[Array, float]:
        """The thrusts in N, and the share of `wrench` that they deliver."""
        thrust = np.empty(len(self._lower))
        return thrust, self._allocate(np.ascontiguousarray(wrench, float), thrust)


def _independent_axes(matrix: Array) -> list[int]:
    axes: list[int] = []
    spanned = np.zeros((0, matrix.shape[1]))
    for axis in map(AXES.index, _PRIORITY):
        new = matrix[axis] - spanned.T @ (spanned @ matrix[axis])
        if np.linalg.norm(new) > _LEAST_AUTHORITY:
            axes.append(axis)
            spanned = np.vstack([spanned, new / np.linalg.norm(new)])
    return axes


@allocating_kernel
def _allocate(columns: Array, to_basis: Array, lower: Array, capacity: Array, wrench: Array, thrust: Array) -> float:
    """Follow the solution of: least |f| with B f = a w and lower <= f <= 1, as a grows from 0 to 1.

    The solution is f = clip(B' m) for multipliers m. It moves in a straight line until a thruster
    reaches a limit or leaves one. When the free thrusters can no longer give w, and no change of m
    frees another, a is as large as it can be.
    """
    count, rank = columns.shape
    wanted, rate, gram = np.zeros(rank), np.zeros(rank), np.zeros((rank, rank))
    size = 0.0
    for i in range(rank):
        for j in range(6):
            wanted[i] += to_basis[i, j] * wrench[j]
        size = max(size, abs(wanted[i]))
    pull, slope, side = np.zeros(count), np.zeros(count), np.zeros(count)  # B' m, its rate, and -1, 0 or 1
    share = 0.0 if size > 0.0 else 1.0
    for _ in range(8 * count if size > 0.0 else 0):
        for i in range(rank):
            rate[i] = wanted[i]
            for j in range(rank):
                gram[i, j] = _REGULARIZATION if i == j else 0.0
                for k in range(count):
                    if side[k] == 0.0:
                        gram[i, j] += columns[k, i] * columns[k, j]
        solve_in_place(gram, rate)
        fastest = 0.0
        for i in range(rank):
            fastest = max(fastest, abs(rate[i]))
        blocked = _REGULARIZATION * fastest > 1e-5 * size
        reach, changed = 1.0 - share, -1
        for k in range(count):
            slope[k] = 0.0
            for i in range(rank):
                slope[k] += columns[k, i] * rate[i]
            leaving = side[k] * slope[k] < -1e-7 * fastest
            arriving = side[k] == 0.0 and abs(slope[k]) > 1e-13 * fastest
            if leaving or (arriving and not blocked):
                limit = 1.0 if (side[k] if leaving else slope[k]) > 0.0 else lower[k]
                distance = max((limit - pull[k]) / slope[k], 0.0)
                if distance < reach:
                    reach, changed = distance, k
        if blocked and changed < 0:
            break
        for k in range(count):
            pull[k] += reach * slope[k]
        share += reach
        if changed < 0:
            share = 1.0
            break
        side[changed] = 0.0 if side[changed] != 0.0 else 1.0 if slope[changed] > 0.0 else -1.0
    for k in range(count):
        level = np.rint(pull[k] * _LEVELS) / _LEVELS
        thrust[k] = capacity[k] * min(max(level, lower[k]), 1.0)
    return share
