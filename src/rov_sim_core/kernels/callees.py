"""What a kernel can call."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


class KernelSource:
    """A kernel, as the compiler sees it."""

    function: Callable[..., Any]


@dataclass(frozen=True)
class CFunction:
    symbol: str
    arguments: int


@dataclass(frozen=True)
class Instruction:
    module: str
    name: str
