"""A URDF or xacro file, as a tree of rigid groups of links."""

import json
import math
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np
from scipy.spatial.transform import Rotation

from rov_sim_core import frames
from rov_sim_core.arrays import Array
from rov_sim_core.errors import ScenarioError
from rov_sim_core.fields import triple
from rov_sim_files.arm import UrdfSource
from rov_sim_files.document import Library
from rov_sim_files.yaml_text import read_text
from rov_sim_geometry.solids.primitives import box_solid, cylinder_solid, sphere_solid
from rov_sim_geometry.solids.solid import Solid, Spread
from rov_sim_import.isolation import require, run_worker
from rov_sim_import.meshes import LONGEST_PART_M, bounds, import_mesh

MOST_LINKS = 200
_MOVING = ("revolute", "continuous", "prismatic")


@dataclass(frozen=True, eq=False)
class Placement:
    position: Array = field(default_factory=lambda: np.zeros(3))
    rotation: Array = field(default_factory=lambda: np.eye(3))

    def then(self, inner: "Placement") -> "Placement":
        return Placement(self.position + self.rotation @ inner.position, self.rotation @ inner.rotation)

    @property
    def inverse(self) -> "Placement":
        return Placement(-self.rotation.T @ self.position, self.rotation.T)

    @property
    def keys(self) -> dict[str, list[float]]:
        return {
            "position_m": self.position.tolist(),
            "rpy_deg": np.degrees(frames.rpy_from_rotation(self.rotation)).tolist(),
        }


@dataclass(eq=False)
class Group:
    """Links that fixed joints hold together, in the frame of the first, and the joint that moves them."""

    name: str
    joint: Element | None = None
    origin: Placement = field(default_factory=Placement)
    """In the frame of the group that carries it."""
    masses: dict[str, Spread] = field(default_factory=dict)
    colliding: dict[str, list[Solid]] = field(default_factory=dict)
    drawn: list[Solid] = field(default_factory=list)
    children: list["Group"] = field(default_factory=list)

    def walk(self) -> Iterator["Group"]:
        yield self
        for child in self.children:
            yield from child.walk()


class Robot:
    def __init__(self, source: UrdfSource, library: Library) -> None:
        assert source.urdf
        self.path = library.file(source.urdf)
        self._library = library
        self.notes: list[str] = []
        self._packages = _packages_near(self.path)
        self._absent = list[str]()
        self.xml = self._parse(source)
        self._links = {link.get("name", ""): link for link in self.xml.findall("link")}
        self._joints = self.xml.findall("joint")
        self._colors = {
            material.get("name"): material.find("color")
            for material in self.xml.iter("material")
            if material.find("color") is not None
        }
        ends = [[self._end(joint, end) for joint in self._joints] for end in ("parent", "child")]
        roots = [name for name in self._links if name not in ends[1]]
        roots = [name for name in roots if name in ends[0]] or roots
        if len(self._links) > MOST_LINKS:
            raise self.error(f"it has {len(self._links)} links; the limit is {MOST_LINKS}")
        if len(roots) != 1 or len(set(ends[1])) != len(ends[1]):
            raise self.error("its links must form one tree, in which each but the first is the child of one joint")
        self.root = Group(roots[0])
        self.first_body = Placement()
        """Where the first link with a mass or a shape is, in the root's frame."""
        self._gather(self.root, roots[0], Placement())
        if self._absent:
            self.notes.append(
                f"{self.path.name}: drawn without {', '.join(dict.fromkeys(self._absent))}, which cannot be found"
            )

    def error(self, message: str) -> ScenarioError:
        return ScenarioError(f"{self.path}: {message}.")

    def numbers(self, element: Element | None, key: str, default: list[float]) -> Array:
        if element is None or not element.get(key, "").strip():
            return np.array(default)
        try:
            values = np.array([float(word) for word in element.get(key, "").split()])
        except ValueError:
            values = np.zeros(0)
        if len(values) != len(default) or not (np.abs(values) < 1e12).all():
            raise self.error(f"<{element.tag} {key}={element.get(key, '')[:60]!r}> must be {len(default)} number(s)")
        return values

    def number(self, element: Element | None, key: str, default: float = 0.0) -> float:
        return float(self.numbers(element, key, [default])[0])

    def _parse(self, source: UrdfSource) -> Element:
        text = read_text(self.path, 20_000_000)
        if "<!ENTITY" in text:
            raise self.error("XML entities are not read. Write their values out")
        if "xacro" in text.partition("<robot")[2]:
            require("xacro", f"{self.path}: reading it")
            args = {
                name: str(value).lower() if isinstance(value, bool) else str(value)
                for name, value in source.urdf_args.items()
            }
            packages = {name: str(folder) for name, folder in self._packages.items()}
            request = {
                "path": str(self.path.absolute()),
                "args": args,
                "macro": source.urdf_macro,
                "packages": packages,
            }
            text = run_worker("expand_xacro", str(self.path), 60, json.dumps(request).encode()).decode()
        try:
            xml = ElementTree.fromstring(text.lstrip())
        except ElementTree.ParseError as error:
            raise ScenarioError(
                f"{self.path}:{error.position[0]}: not valid XML: {str(error).partition(':')[0]}."
            ) from None
        if xml.tag != "robot" or xml.find("link") is None:
            raise self.error("this is not URDF: it has no <robot> with a <link>")
        return xml

    def _end(self, joint: Element, end: str) -> str:
        named = joint.find(end)
        name = "" if named is None else named.get("link", "")
        if name not in self._links:
            raise self.error(f"the {end} of joint {joint.get('name')}, {name!r}, is not a link of it")
        return name

    def _placement(self, element: Element | None) -> Placement:
        origin = None if element is None else element.find("origin")
        for key in origin.attrib if origin is not None else ():
            if re.search("quat|rot|wxyz|xyzw|deg", key) and key != "quat_xyzw":
                raise self.error(f"an <origin> has {key}, which URDF does not define. Give rpy or quat_xyzw")
        position = self.numbers(origin, "xyz", [0.0, 0.0, 0.0])
        if origin is None or "quat_xyzw" not in origin.attrib:
            return Placement(position, frames.rotation_from_rpy_deg(np.degrees(self.numbers(origin, "rpy", [0, 0, 0]))))
        if "rpy" in origin.attrib:
            raise self.error("an <origin> has both rpy and quat_xyzw. Keep one")
        quaternion = self.numbers(origin, "quat_xyzw", [0, 0, 0, 1])
        if np.linalg.norm(quaternion) < 1e-6:
            raise self.error("an <origin> has a quat_xyzw of no length. For no turn, give 0 0 0 1")
        return Placement(position, Rotation.from_quat(quaternion).as_matrix())

    def _gather(self, group: Group, name: str, place: Placement) -> None:
        link = self._links[name]
        if group is self.root and not (group.masses or group.drawn) and len(link):
            self.first_body = place
        if (inertial := link.find("inertial")) is not None and (
            mass_kg := self.number(inertial.find("mass"), "value")
        ) > 0:
            terms = [
                [self.number(inertial.find("inertia"), "i" + "".join(sorted(i + j))) for j in "xyz"] for i in "xyz"
            ]
            at = place.then(self._placement(inertial))
            group.masses[name] = Spread.of_inertia(mass_kg, np.zeros(3), np.array(terms)).moved(
                at.position, at.rotation
            )
        drawn, colliding = (
            [solid for element in link.findall(tag) for solid in self._solids(element, place, name)]
            for tag in ("visual", "collision")
        )
        group.drawn += drawn or colliding
        if colliding or drawn:
            group.colliding[name] = colliding
        for joint in (joint for joint in self._joints if self._end(joint, "parent") == name):
            kind = joint.get("type")
            limit = joint.find("limit")
            at = place.then(self._placement(joint))
            if kind not in (*_MOVING, "fixed", "floating"):
                raise self.error(f"joint {joint.get('name')} is {kind}. Choose from: {', '.join(_MOVING)}, fixed")
            # Older models lock a joint by giving it no range.
            if kind == "continuous" or (kind in _MOVING and self.number(limit, "lower") < self.number(limit, "upper")):
                group.children.append(child := Group(self._end(joint, "child"), joint, at))
                self._gather(child, child.name, Placement())
            else:
                self._gather(group, self._end(joint, "child"), at)

    def _solids(self, element: Element, place: Placement, link: str) -> list[Solid]:
        shape = next(iter(element.findall("geometry/*")), None)
        if shape is None:
            return []
        solids = self._mesh(shape, element.tag == "collision") if shape.tag == "mesh" else self._primitive(shape, link)
        material = element.find("material")
        at = place.then(self._placement(element))
        paint = None if material is None else next(material.iter("color"), self._colors.get(material.get("name")))
        color = None if paint is None else triple(self.numbers(paint, "rgba", [0, 0, 0, 0])[:3].clip(0, 1))
        return [
            replace(solid, name=link, color=solid.color or color).moved(at.position, at.rotation) for solid in solids
        ]

    def _primitive(self, shape: Element, link: str) -> list[Solid]:
        size = self.numbers(shape, "size", [0, 0, 0])
        radius = self.number(shape, "radius")
        length = self.number(shape, "length")
        match shape.tag:
            case "box":
                return [box_solid(size)] if size.min() > 0 else []
            case "cylinder":
                return [cylinder_solid(radius, length)] if min(radius, length) > 0 else []
            case "sphere":
                return [sphere_solid(radius)] if radius > 0 else []
        raise self.error(f"link {link} has a <{shape.tag}>. Choose from: box, cylinder, sphere, mesh")

    def _mesh(self, shape: Element, needed: bool) -> list[Solid]:
        """A mesh is looked for by the name of its package, since generated files keep their author's own paths."""
        name = shape.get("filename", "")
        steps = Path(re.sub(r"^\w+://", "", name)).parts
        places = [
            self._packages[step].joinpath(*steps[i + 1 :]) for i, step in enumerate(steps) if step in self._packages
        ]
        places += [
            self.path.parent.joinpath(*steps),
            *(folder.joinpath(*steps[1:]) for folder in self.path.absolute().parents[:2]),
        ]
        path = next((place for place in places if os.path.isfile(place)), None)
        if path is None and needed:
            raise self.error(f"the collision mesh {name} cannot be found. Put its package beside this file's")
        if path is None:
            self._absent.append(Path(name).name)
            return []
        # URDF's meshes are in metres once scaled, and only glTF, whose up is always y, is turned upright.
        up = "y" if path.suffix.lower() in (".gltf", ".glb") else "z"
        mesh = import_mesh({"file": path.absolute(), "up": up}, self._library, math.inf)
        solids = [solid.moved(0.0, np.diag(self.numbers(shape, "scale", [1.0, 1.0, 1.0]))) for solid in mesh.solids]
        if (size_m := np.ptp(bounds(solids), axis=0).max()) > LONGEST_PART_M:
            raise self.error(
                f'{path.name} is {size_m:.0f} m long. Add scale="0.001 0.001 0.001" if it is in millimetres'
            )
        self.notes += [note for note in mesh.notes if needed and "no unit" not in note and note not in self.notes]
        return solids


def _packages_near(path: Path) -> dict[str, Path]:
    """Those of a sourced ROS, then those beside the file's own, then the folders that it lies in."""
    prefixes = filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))
    manifests = [manifest for prefix in prefixes for manifest in Path(prefix).glob("share/*/package.xml")]
    above = list(path.absolute().parents)
    own = next((folder for folder in above if os.path.isfile(folder / "package.xml")), None)
    if own:
        for folder in reversed(own.parents[:2]):
            manifests += [*folder.glob("*/*/package.xml"), *folder.glob("*/package.xml")]
        manifests.append(own / "package.xml")
    packages = {folder.name: folder for folder in reversed(above[:3]) if folder.name}
    for manifest in filter(lambda manifest: os.access(manifest, os.R_OK), manifests):
        named = re.search(r"<name>\s*([\w-]+)", manifest.read_text(encoding="utf-8", errors="replace"))
        packages[named[1] if named else manifest.parent.name] = manifest.parent
    return packages
