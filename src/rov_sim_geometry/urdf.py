"""The vehicle as URDF, for RViz and other ROS tools."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np
from numpy.typing import ArrayLike

from rov_sim_core import frames
from rov_sim_files.vehicle import Vehicle
from rov_sim_geometry.arms import BASE_LINK, link_frames, link_shapes
from rov_sim_geometry.hull import hull_shapes
from rov_sim_geometry.shapes import Shape, box, disc


def urdf(vehicle: Vehicle, prefix: str = "") -> str:
    """`prefix` starts every link's name, as it starts the names of the TF frames."""
    robot = Element("robot", name=vehicle.name)
    base = _link(robot, prefix + BASE_LINK, hull_shapes(vehicle))
    _collision(base, box(vehicle.size_m, vehicle.center_m, vehicle.color))
    for link in link_frames(vehicle):
        rod = link.link
        element = _link(robot, prefix + link.name, link_shapes(link))
        _collision(element, disc(rod.center, rod.direction, rod.radius_m, rod.length_m, vehicle.color))
        kind = "fixed" if link.joint is None else "prismatic" if link.joint.slides else "revolute"
        joint = SubElement(robot, "joint", name=link.joint_name, type=kind)
        SubElement(joint, "parent", link=prefix + link.parent)
        SubElement(joint, "child", link=prefix + link.name)
        SubElement(
            joint, "origin", xyz=_numbers(link.origin), rpy=_numbers(frames.rpy_from_quaternion(link.quaternion))
        )
        if link.joint:
            SubElement(joint, "axis", xyz=_numbers(link.axis))
            lower, upper = link.joint.limits
            limits = {"lower": lower, "upper": upper, "effort": link.joint.max_effort, "velocity": link.joint.max_rate}
            SubElement(joint, "limit", {key: _numbers([value]) for key, value in limits.items()})
        if link.follows:
            SubElement(
                joint, "mimic", joint=link.follows, multiplier=_numbers([link.ratio]), offset=_numbers([link.offset])
            )
    indent(robot)
    return tostring(robot, encoding="unicode")


def _link(robot: Element, name: str, shapes: Iterable[Shape]) -> Element:
    """URDF can only name a mesh's file, so meshes are left to the markers."""
    link = SubElement(robot, "link", name=name)
    for shape in shapes:
        if shape.corners is None:
            visual = _described(SubElement(link, "visual"), shape)
            material = SubElement(visual, "material", name="".join(f"{round(255 * part):02x}" for part in shape.color))
            SubElement(material, "color", rgba=_numbers([*shape.color, 1]))
    return link


def _collision(link: Element, shape: Shape) -> None:
    _described(SubElement(link, "collision"), shape)


def _described(element: Element, shape: Shape) -> Element:
    SubElement(element, "origin", xyz=_numbers(shape.position), rpy=_numbers(frames.rpy_from_rotation(shape.rotation)))
    geometry = SubElement(element, "geometry")
    radius = _numbers([shape.size[0] / 2])
    if shape.kind in ("box", "block"):
        SubElement(geometry, "box", size=_numbers(shape.size))
    elif shape.kind == "sphere":
        SubElement(geometry, "sphere", radius=radius)
    else:
        SubElement(geometry, "cylinder", radius=radius, length=_numbers([shape.size[2]]))
    return element


def _numbers(values: ArrayLike) -> str:
    return " ".join(f"{value:.9g}" for value in np.asarray(values, dtype=float) + 0.0)
