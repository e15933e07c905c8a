"""Annotations in the COCO format (cocodataset.org/#format-data)."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rov_sim_core.arrays import Mask

LEAST_PIXELS = 12


def annotations(object_ids: NDArray[np.uint16], targets: list[int]) -> Iterator[dict[str, Any]]:
    """One for what can be seen of each target."""
    areas = np.bincount(object_ids.ravel(), minlength=max(targets) + 1)
    for target in (number for number in targets if areas[number] >= LEAST_PIXELS):
        mask = object_ids == target
        (left, right), (top, bottom) = (np.flatnonzero(mask.any(axis=axis))[[0, -1]].tolist() for axis in (0, 1))
        yield {
            "category_id": target,
            "bbox": [left, top, right + 1 - left, bottom + 1 - top],
            "area": int(areas[target]),
            "segmentation": {"size": list(mask.shape), "counts": _runs(mask)},
            "iscrowd": 0,
        }


def _runs(mask: Mask) -> list[int]:
    """Down each column in turn, starting with a run of zeros."""
    flat = mask.ravel(order="F")
    return list(np.diff([0, *np.flatnonzero(np.diff(flat, prepend=False)), flat.size]).tolist())
