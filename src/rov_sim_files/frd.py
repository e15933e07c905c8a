"""Blocks typed in forward, right, down, turned into forward, left, up."""

from typing import TypeVar

import numpy as np

from rov_sim_core import frames
from rov_sim_core.fields import Block, square, triple
from rov_sim_files.arm import Arm
from rov_sim_files.part import Part

AnyBlock = TypeVar("AnyBlock", bound=Block)
Placed = TypeVar("Placed", Arm, Part)
MOUNT = ("position_m", "rpy_deg")


def flipped(block: AnyBlock, *keys: str, **replaced: object) -> AnyBlock:
    """With these vectors and matrices converted. Its own axes are converted with them."""
    for key in keys:
        if (value := getattr(block, key)) is not None:
            values = frames.flip_frd(value)
            replaced[key] = triple(values) if values.ndim == 1 else square(values)
    return block.model_copy(update=replaced)


def mount_in_flu(block: AnyBlock) -> AnyBlock:
    """What rides on a link is placed in that link's frame already."""
    return block if getattr(block, "link", None) else flipped(block, *MOUNT)


def turned(block: Placed) -> Placed:
    """With its own axes left as they are, as a mesh needs."""
    position, rotation = frames.placement_from_frd(block.position_m, block.rpy_deg)
    rpy_deg = np.degrees(frames.rpy_from_rotation(rotation))
    return block.model_copy(update={"position_m": triple(position), "rpy_deg": triple(rpy_deg)})


def arm_in_flu(arm: Arm) -> Arm:
    if arm.frame == "flu":
        return flipped(arm, *MOUNT)
    rods = all(not (link.center_m or link.mesh or link.inertia_kg_m2 or any(link.direction[1:])) for link in arm.links)
    if rods and not (arm.followers or arm.base):
        return flipped(arm, *MOUNT, joints=tuple(flipped(joint, "axis", *MOUNT) for joint in arm.joints))
    return turned(arm)
