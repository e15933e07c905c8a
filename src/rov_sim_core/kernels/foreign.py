"""What a kernel can call that is not a kernel."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CFunction:
    symbol: str
    arguments: int


@dataclass(frozen=True)
class Instruction:
    module: str
    name: str
