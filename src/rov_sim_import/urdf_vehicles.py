"""A vehicle from URDF: its fixed links are parts, its propellers thrusters, and its other chains arms."""

import re

import numpy as np

from rov_sim_core.fields import FieldError
from rov_sim_files.arm import UrdfSource
from rov_sim_files.document import Library
from rov_sim_files.importing import Keys
from rov_sim_import.meshes import Imported, stored
from rov_sim_import.urdf import Group, Placement, Robot
from rov_sim_import.urdf_arms import chain_keys, plain_names

_DRAWN_TRIANGLES = 16_000


def is_thruster(group: Group) -> bool:
    assert group.joint is not None
    named = re.search(r"thrust|prop|rotor", f"{group.name} {group.joint.get('name')}".lower())
    return bool(named) and not group.children and group.joint.get("type") != "prismatic"


def with_urdf(keys: Keys, library: Library, notes: list[str]) -> Keys:
    """The file's own parts and arms are added to the URDF's. Its own thrusters replace the URDF's."""
    if keys.get("frame") == "frd":
        raise FieldError("URDF is always in FLU. Remove this", "frame")
    robot = Robot(
        UrdfSource.model_validate({key: keys[key] for key in UrdfSource.model_fields if key in keys}), library
    )
    keys = {key: value for key, value in keys.items() if key not in UrdfSource.model_fields}
    hull = robot.root
    rotors = list(filter(is_thruster, robot.root.children))
    if rotors and "thrusters" not in keys and not keys.get("each_thruster"):
        advice = "Add `each_thruster: {max_forward_n: 50}`, with their thrust, or a `table`"
        raise FieldError(
            f"{robot.path.name} has {len(rotors)} thrusters, but URDF cannot say how hard they push. {advice}", "urdf"
        )
    if keys.get("each_thruster") and not rotors and "thrusters" not in keys:
        rule = "an end link named thruster, prop or rotor, on a joint that turns"
        raise FieldError(
            f"{robot.path.name} has no thruster, which is {rule}. List them under `thrusters`", "each_thruster"
        )
    masses = dict(hull.masses)
    drawn = list(hull.drawn)
    for rotor in rotors:
        at = rotor.origin
        masses |= {name: mass.moved(at.position, at.rotation) for name, mass in rotor.masses.items()}
        drawn += [solid.moved(at.position, at.rotation) for solid in rotor.drawn]
    if not masses:
        raise robot.error("its fixed links have no mass. Give one an <inertial>")
    parts: list[Keys] = [
        {
            "name": name,
            "position_m": mass.center.tolist(),
            "mass_kg": mass.amount,
            "volume_m3": 0.0,
            "inertia_kg_m2": mass.inertia.tolist(),
        }
        for name, mass in masses.items()
    ]
    shapes = hull.colliding if any(hull.colliding.values()) else {hull.name: hull.drawn}
    for name, solids in shapes.items():
        if solids:
            closed = all(solid.closed for solid in solids)
            shape = {"name": f"{name} shape", "mesh": Imported(solids, [], name), "mass_kg": 0.0}
            parts.append(shape if closed else shape | {"volume_m3": 0.0})
            notes += (
                []
                if closed or "volume_m3" in keys
                else [f"{name} has an open shape, which gives no buoyancy. Add volume_m3"]
            )
    if "volume_m3" not in keys and not hull.drawn:
        notes.append(f"{robot.path.name} has no shapes, and so no buoyancy. Add volume_m3")
    elif "volume_m3" not in keys:
        kind = "collision" if shapes is hull.colliding else "visual"
        notes.append(f"{robot.path.name}: the buoyancy is that of its {kind} shapes. `volume_m3` gives a measured one")
    chains = [group for group in hull.children if group not in rotors]
    names = ["arm"] if len(chains) == 1 else [f"arm{index + 1}" for index in range(len(chains))]
    arms = [
        {"name": name} | chain_keys(robot, name, [chain], Placement())
        for name, chain in zip(names, chains, strict=True)
    ]
    for key, found in (("parts", parts), ("arms", arms)):
        own = keys.get(key, [])
        keys[key] = [*own, *found] if isinstance(own, list | tuple) else own
    notes += robot.notes
    look = {"drawn_as": stored(Imported(drawn, [], robot.path.name), _DRAWN_TRIANGLES, collides=False)} if drawn else {}
    return {"name": (robot.xml.get("name") or "vehicle")[:100], "thrusters": _thrusters(robot, rotors)} | look | keys


def _thrusters(robot: Robot, rotors: list[Group]) -> list[Keys]:
    """Each pushes along its joint's axis, as Gazebo's thruster system has it."""
    thrusters = []
    for name, rotor in zip(plain_names([rotor.name for rotor in rotors]), rotors, strict=True):
        assert rotor.joint is not None
        axis = rotor.origin.rotation @ robot.numbers(rotor.joint.find("axis"), "xyz", [1.0, 0.0, 0.0])
        thrusters.append(
            {"name": name, "position_m": rotor.origin.position.tolist(), "direction": np.round(axis, 9).tolist()}
        )
    return thrusters
