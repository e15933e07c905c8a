"""Convex pieces of concave solids, by CoACD (Wei, Liu, Ling and Su 2022)."""

import io
import sys
from pathlib import Path

import coacd
import numpy as np


def main(request: bytes, result: Path) -> None:
    given = np.load(io.BytesIO(request))
    coacd.set_log_level("error")
    pieces = coacd.run_coacd(
        coacd.Mesh(given["vertices"], given["faces"]),
        threshold=0.04,
        max_convex_hull=int(given["most"]),
        resolution=1000,
        mcts_nodes=10,
        mcts_iterations=30,
        mcts_max_depth=2,
    )
    with result.open("wb") as file:
        np.savez(file, *(corners for corners, _ in pieces))


if __name__ == "__main__":
    main(sys.stdin.buffer.read(), Path(sys.argv[1]))
