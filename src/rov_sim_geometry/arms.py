"""Arms as trees of frames: one description for MuJoCo, TF, URDF and the viewer."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from rov_sim_core import frames
from rov_sim_core.arrays import Array
from rov_sim_core.files.arm import Joint
from rov_sim_core.files.vehicle import Vehicle
from rov_sim_geometry.shapes import DARK, ORANGE, STEEL, WHITE, Shape, box, disc, rod

BASE_LINK = "base_link"
_ALONG = np.array([1.0, 0.0, 0.0])


@dataclass(frozen=True)
class LinkFrame:
    """A moving link. A gripper gives two, its jaws, of which the second mirrors the first."""

    joint_name: str
    parent: str
    arm: str
    joint: Joint
    index: int
    """Of the joint that drives it, among the vehicle's joints."""
    origin: Array
    quaternion: Array
    axis: Array
    mirrors: str | None = None

    @property
    def name(self) -> str:
        return f"{self.joint_name}_link"

    @property
    def share(self) -> float:
        """Of the mass and volume that the file gives for the link."""
        return 0.5 if self.joint.type == "gripper" else 1.0

    def pose(self, joint_positions: Array) -> tuple[Array, Array]:
        """Position and quaternion in the parent's frame."""
        travel = float(joint_positions[self.index])
        if self.joint.slides:
            return self.origin + frames.rotation_from_quaternion(self.quaternion) @ self.axis * travel, self.quaternion
        return self.origin, frames.compose(self.quaternion, frames.quaternion_about(self.axis, travel))


def link_frames(vehicle: Vehicle) -> list[LinkFrame]:
    """Parents come before their children."""
    links: list[LinkFrame] = []
    index = 0
    for arm in vehicle.arms:
        parent, tip = BASE_LINK, np.zeros(3)
        mount, turned = np.array(arm.position_m), frames.rotation_from_rpy_deg(arm.rpy_deg)
        for name, joint in zip(arm.joint_names, arm.joints, strict=True):
            origin = mount + turned @ (tip if joint.position_m is None else joint.position_m)
            rotation = turned @ frames.rotation_from_rpy_deg(joint.rpy_deg)
            quaternion, axis = frames.quaternion_from_rotation(rotation), frames.unit(joint.axis)
            if joint.type == "gripper":
                aside = rotation @ np.cross(axis, _ALONG) * joint.link.radius_m
                links += [
                    LinkFrame(name, parent, arm.name, joint, index, origin + aside, quaternion, axis),
                    LinkFrame(
                        f"{name}/mirror", parent, arm.name, joint, index, origin - aside, quaternion, -axis, name
                    ),
                ]
            else:
                links.append(LinkFrame(name, parent, arm.name, joint, index, origin, quaternion, axis))
            parent, tip = links[-1].name, _ALONG * joint.link.length_m
            mount, turned, index = np.zeros(3), np.eye(3), index + 1
    return links


def link_poses(
    links: list[LinkFrame], joint_positions: Array, position: Array, rotation: Array
) -> dict[str, tuple[Array, Array]]:
    """Position and rotation of the hull and of every link, given those of the hull."""
    poses = {BASE_LINK: (position, rotation)}
    for link in links:
        above, turned = poses[link.parent]
        origin, quaternion = link.pose(joint_positions)
        poses[link.name] = above + turned @ origin, turned @ frames.rotation_from_quaternion(quaternion)
    return poses


def link_shapes(link: LinkFrame) -> Iterator[Shape]:
    """How the link is drawn, in its own frame."""
    length, radius = link.joint.link.length_m, link.joint.link.radius_m
    if link.joint.type == "gripper":
        yield disc(np.zeros(3), link.axis, radius * 1.3, radius * 3.4, DARK)
        yield box([length * 0.7, radius * 2, radius * 2.6], _ALONG * length * 0.35, ORANGE, "block")
        yield box([length * 0.4, radius * 1.6, radius * 1.6], _ALONG * (length * 0.8 + radius), STEEL, "block")
    elif link.joint.slides:
        travel = link.axis * max(link.joint.limits[1], 1e-3)
        yield rod(-travel, np.zeros(3), radius * 0.65, WHITE)
        yield rod(np.zeros(3), _ALONG * length, radius, STEEL)
    elif abs(link.axis[0]) > 0.9:
        yield rod(np.zeros(3), _ALONG * length, radius, DARK)
        yield disc(_ALONG * length * 0.3, _ALONG, radius * 1.15, length * 0.2, ORANGE)
    else:
        yield disc(np.zeros(3), link.axis, radius * 1.2, radius * 2.3, DARK)
        yield disc(np.zeros(3), link.axis, radius * 0.5, radius * 2.5, ORANGE)
        yield box([length, radius * 1.8, radius * 1.8], _ALONG * length / 2, (0.8, 0.82, 0.84), "block")
