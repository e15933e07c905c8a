"""Two of `rov_sim_core.vectors` with fused multiply-adds, for the solve.

They are kept from other kernels because equal and opposite products no longer cancel exactly, which
would nudge a symmetric vehicle off its line.
"""

from rov_sim_core.kernels import kernel
from rov_sim_core.vectors import Vector
from rov_sim_tether.lanes import plus_times


@kernel
def add_scaled(a: Vector, s: float, b: Vector) -> Vector:
    """a + s b"""
    return plus_times(a[0], s, b[0]), plus_times(a[1], s, b[1]), plus_times(a[2], s, b[2])


@kernel
def dot(a: Vector, b: Vector) -> float:
    return plus_times(plus_times(a[0] * b[0], a[1], b[1]), a[2], b[2])
