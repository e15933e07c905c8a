"""Takes measurements in turn, and prints each as the median of its rounds, with their range."""

import argparse
import os
import platform
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

import rov_sim

Measured = dict[str, Any]


def parse_cases(parser: argparse.ArgumentParser, cases: Collection[str], usual: Collection[str]) -> argparse.Namespace:
    """Reads the command line, with `cases` and `rounds` beside the parser's own options."""
    parser.add_argument(
        "cases", nargs="*", default=list(usual), metavar="CASE", help=f"By default: {', '.join(usual)}."
    )
    parser.add_argument("--rounds", type=int, default=3, choices=range(1, 100), metavar="N")
    asked = parser.parse_args()
    if unknown := set(asked.cases) - set(cases):
        parser.error(f"there is no case {min(unknown)}. Choose from: {', '.join(cases)}")
    return asked


def show_machine() -> None:
    chips = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()) or [platform.machine()]
    cores = len(os.sched_getaffinity(0))
    print(f"rov-sim {rov_sim.__version__}, Python {platform.python_version()}, {cores} cores of {chips[0]}")


@contextmanager
def one_core() -> Iterator[None]:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def in_turn(rounds: int, *sides: Callable[[], Any]) -> list[list[Any]]:
    """Each side's results. The order is turned round each time, so that a machine that drifts favours none."""
    results: list[list[Any]] = [[] for _ in sides]
    order = list(range(len(sides)))
    for _ in range(rounds):
        for index in order:
            results[index].append(sides[index]())
        order.reverse()
    return results


def figures(results: list[Measured], key: str) -> np.ndarray:
    """One from each round."""
    return np.array([result[key] for result in results])


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 1000 else f"{value:.3g}"


def show(label: str, values: Sequence[float] | np.ndarray, unit: str = "", target: str = "") -> None:
    middle, low, high = map(_rounded, np.percentile(values, [50, 0, 100]))
    spread = f"{middle} ({low} to {high}) {unit}"
    aim = f"target: {target}" if target else ""
    print(f"  {label:<44}{spread:<44}{aim}".rstrip(), flush=True)


def show_pair(names: tuple[str, str], pair: list[list[Measured]], sim_s: float, target: str) -> None:
    """What each side cost, and then the second's CPU over the first's."""
    for name, results in zip(names, pair, strict=True):
        show(f"{name}, CPU", 1e3 * figures(results, "cpu_s") / sim_s, "ms a simulated second")
        show(f"{name}, peak memory", figures(results, "memory_mb"), "MB")
    ratios = figures(pair[1], "cpu_s") / figures(pair[0], "cpu_s")
    show(f"CPU of {names[1]} over {names[0]}", ratios, target=target)
