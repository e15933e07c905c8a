"""Four numbers in one vector register, for kernels: the row of a 3x3 block, and a spare.

LLVM finds none of these instructions by itself in code that works on rows. On a processor with
narrower registers it splits them. A multiply and add is fused wherever the processor can, on every
run alike, which fastmath would not promise.
"""

from typing import Any

from rov_sim_core.kernels import instruction

Lanes = Any
WIDTH = 4
INSTRUCTIONS = "rov_sim_tether.instructions"

# Each operand may be lanes, a three-vector or a number.
lanes_plus = instruction(INSTRUCTIONS, "plus")
lanes_times = instruction(INSTRUCTIONS, "times")
lanes_plus_times = instruction(INSTRUCTIONS, "plus_times")
"""a + s b"""
plus_times = instruction(INSTRUCTIONS, "scalar_plus_times")
"""Likewise, for numbers."""
lane = instruction(INSTRUCTIONS, "lane")
load_lanes = instruction(INSTRUCTIONS, "load")
store_lanes = instruction(INSTRUCTIONS, "store")
