"""The vehicle as URDF, for RViz and other ROS tools."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np
from numpy.typing import ArrayLike

from rov_sim_core import frames
from rov_sim_core.files.vehicle import Vehicle
from rov_sim_geometry.arms import BASE_LINK, link_frames, link_shapes
from rov_sim_geometry.hull import hull_shapes
from rov_sim_geometry.shapes import Shape


def urdf(vehicle: Vehicle, prefix: str = "") -> str:
    """`prefix` starts every link's name, as it starts the names of the TF frames."""
    robot = Element("robot", name=vehicle.name)
    base = _link(robot, prefix + BASE_LINK, hull_shapes(vehicle))
    SubElement(SubElement(SubElement(base, "collision"), "geometry"), "box", size=_numbers(vehicle.size_m))
    for link in link_frames(vehicle):
        element = _link(robot, prefix + link.name, link_shapes(link))
        collision, rod = SubElement(element, "collision"), link.joint.link
        SubElement(collision, "origin", xyz=_numbers([rod.length_m / 2, 0, 0]), rpy=_numbers([0, np.pi / 2, 0]))
        SubElement(SubElement(collision, "geometry"), "cylinder", radius=str(rod.radius_m), length=str(rod.length_m))
        joint = SubElement(robot, "joint", name=link.joint_name, type="prismatic" if link.joint.slides else "revolute")
        SubElement(joint, "parent", link=prefix + link.parent)
        SubElement(joint, "child", link=prefix + link.name)
        SubElement(
            joint, "origin", xyz=_numbers(link.origin), rpy=_numbers(frames.rpy_from_quaternion(link.quaternion))
        )
        SubElement(joint, "axis", xyz=_numbers(link.axis))
        lower, upper = link.joint.limits
        limits = {"lower": lower, "upper": upper, "effort": link.joint.max_effort, "velocity": link.joint.max_rate}
        SubElement(joint, "limit", {key: _numbers([value]) for key, value in limits.items()})
        if link.mirrors:
            SubElement(joint, "mimic", joint=link.mirrors)
    indent(robot)
    return tostring(robot, encoding="unicode")


def _link(robot: Element, name: str, shapes: Iterable[Shape]) -> Element:
    link = SubElement(robot, "link", name=name)
    for shape in shapes:
        visual = SubElement(link, "visual")
        rpy = frames.rpy_from_rotation(shape.rotation)
        SubElement(visual, "origin", xyz=_numbers(shape.position), rpy=_numbers(rpy))
        geometry, radius = SubElement(visual, "geometry"), _numbers([shape.size[0] / 2])
        if shape.kind in ("box", "block"):
            SubElement(geometry, "box", size=_numbers(shape.size))
        elif shape.kind == "sphere":
            SubElement(geometry, "sphere", radius=radius)
        else:
            SubElement(geometry, "cylinder", radius=radius, length=_numbers([shape.size[2]]))
        material = SubElement(visual, "material", name="".join(f"{round(255 * part):02x}" for part in shape.color))
        SubElement(material, "color", rgba=_numbers([*shape.color, 1]))
    return link


def _numbers(values: ArrayLike) -> str:
    return " ".join(f"{value:.9g}" for value in np.asarray(values, dtype=float) + 0.0)
