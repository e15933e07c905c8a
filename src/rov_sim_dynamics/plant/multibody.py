"""The scenario as a MuJoCo model.

MuJoCo's gravity is off: the kernels apply weight with the other loads. That lets a link's added
mass count as mass without weighing anything.
"""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, tostring

import mujoco
import numpy as np
from numpy.typing import ArrayLike

from rov_sim_core import frames
from rov_sim_core.arrays import Array
from rov_sim_core.files.scenario import Deployment, Scenario
from rov_sim_geometry.arms import BASE_LINK, LinkFrame, link_frames
from rov_sim_geometry.shapes import Shape
from rov_sim_geometry.sites import site_shapes

# Stiff contacts and stops, at twice the longest substep.
_STIFF = {"solref": "0.01 1", "solimp": "0.99 0.999 0.001"}
# A latch draws the vehicle into its seat over about a second, and then holds it hard.
_DOCK = {"solref": "0.2 1", "solimp": "0.999 0.999 0.001"}
_STEEL_FRICTION = "0.4"
_MOST_OVERLAP_M = 0.02


def part_name(vehicle: Deployment, part: str = BASE_LINK) -> str:
    return f"{vehicle.name}/{part}"


def link_mass_kg(link: LinkFrame, density_kg_m3: float) -> float:
    """With its added mass."""
    rod = link.joint.link
    return link.share * (rod.mass_kg + rod.added_mass * density_kg_m3 * rod.volume_m3)


def build_model(scenario: Scenario, substep_s: float) -> mujoco.MjModel:
    root = _describe(scenario, substep_s)
    exclusions = SubElement(root, "contact")
    for first, second in _pairs_that_never_collide(scenario, _compile(scenario, root)):
        SubElement(exclusions, "exclude", body1=first, body2=second)
    return _compile(scenario, root)


def _describe(scenario: Scenario, substep_s: float) -> Element:
    root = Element("mujoco")
    SubElement(root, "compiler", angle="radian", balanceinertia="true")
    option = SubElement(
        root, "option", timestep=repr(substep_s), gravity="0 0 0", integrator="discrete", cone="elliptic", impratio="10"
    )
    SubElement(option, "flag", autoreset="disable")
    SubElement(SubElement(root, "default"), "geom", _STIFF, friction=_STEEL_FRICTION)
    world, ocean = SubElement(root, "worldbody"), scenario.ocean
    seabed = {"name": "the seabed", "type": "plane", "size": "0 0 1", "pos": _text([0, 0, -ocean.depth_m])}
    grip = {"friction": repr(ocean.seabed_friction)} if ocean.seabed_friction else {"condim": "1"}
    SubElement(world, "geom", seabed | grip, priority="1")
    for index, (name, shape) in enumerate(site_shapes(scenario.site, ocean.depth_m)):
        if shape.corners is not None:
            # Each corner is thickened by a millimetre, since a flat piece has no convex hull.
            corners = np.unique(shape.corners.reshape(-1, 3), axis=0)[:, None] + 1e-3 * np.eye(4, 3)
            SubElement(SubElement(root, "asset"), "mesh", name=f"mesh{index}", vertex=_text(corners.ravel()))
        if shape.solid:
            SubElement(world, "geom", _geom(shape, f"mesh{index}"), name=f"{name}\n{index}")
    equalities, actuators = SubElement(root, "equality"), SubElement(root, "actuator")
    for vehicle in scenario.vehicles:
        bodies = {BASE_LINK: _add_hull(world, vehicle)}
        if vehicle.tether and vehicle.tether.top_on and vehicle.tether.dock:
            carrier = part_name(scenario.vehicles[scenario.index_of(vehicle.tether.top_on)])
            seat = _text([*vehicle.tether.dock.position_m, 1, 0, 0, 0])
            pair = {"name": part_name(vehicle, "dock"), "body1": carrier, "body2": part_name(vehicle)}
            SubElement(equalities, "weld", _DOCK | pair, relpose=seat, active="false")
        for link in link_frames(vehicle.model):
            bodies[link.name] = _add_link(bodies[link.parent], vehicle, link, ocean.density_kg_m3, substep_s)
            joint = part_name(vehicle, link.joint_name)
            if link.mirrors:
                SubElement(equalities, "joint", _STIFF, joint1=joint, joint2=part_name(vehicle, link.mirrors))
            else:
                SubElement(actuators, "pid", _servo(link), joint=joint, input="pos vel")
    return root


def _geom(shape: Shape, mesh_name: str) -> dict[str, str]:
    half = np.array(shape.size) / 2
    kind = {"block": "box", "duct": "cylinder"}.get(shape.kind, shape.kind)
    size = half if kind == "box" else half[:1] if kind == "sphere" else half[[0, 2]]
    quaternion = frames.wxyz(frames.quaternion_from_rotation(shape.rotation))
    form = {"mesh": mesh_name} if kind == "mesh" else {"size": _text(size)}
    return form | {"type": kind, "pos": _text(shape.position), "quat": _text(quaternion)}


def _add_hull(world: Element, vehicle: Deployment) -> Element:
    model, attitude = vehicle.model, frames.wxyz(frames.quaternion_from_rpy_deg(vehicle.rpy_deg))
    # A "simple" body keeps only the diagonal of its mass matrix, and the added mass needs all of it.
    body = SubElement(
        world, "body", name=part_name(vehicle), pos=_text(vehicle.position_m), quat=_text(attitude), simple="false"
    )
    SubElement(body, "freejoint")
    moments, axes = _principal(model.inertia)
    SubElement(
        body,
        "inertial",
        pos=_text(model.center_of_gravity_m),
        quat=_text(frames.wxyz(frames.quaternion_from_rotation(axes))),
        mass=repr(model.mass_kg),
        diaginertia=_text(moments),
    )
    SubElement(body, "geom", name=vehicle.name + "\nhull", type="box", size=_text(np.array(model.size_m) / 2))
    if not model.arms:
        # MuJoCo damps the tumbling of a free body that has no jointed child, which would spoil our
        # own Coriolis terms. This speck, which its armature holds still, is such a child.
        speck = SubElement(body, "body")
        SubElement(speck, "joint", type="slide", armature="1")
        SubElement(speck, "inertial", pos="0 0 0", mass="1e-14", diaginertia="1e-14 1e-14 1e-14")
    return body


def _add_link(parent: Element, vehicle: Deployment, link: LinkFrame, density: float, substep_s: float) -> Element:
    joint, rod = link.joint, link.joint.link
    pose = {"pos": _text(link.origin), "quat": _text(frames.wxyz(link.quaternion))}
    body = SubElement(parent, "body", pose, name=part_name(vehicle, link.name))
    # A servo at its torque limit is no longer integrated implicitly. This much inertia of its own
    # keeps a light link from chattering there.
    armature = link.share * substep_s * (2 * substep_s * joint.gains.kp + joint.gains.kd / 2)
    SubElement(
        body,
        "joint",
        name=part_name(vehicle, link.joint_name),
        type="slide" if joint.slides else "hinge",
        axis=_text(link.axis),
        range=_text(joint.limits),
        armature=repr(armature),
        solreflimit=_STIFF["solref"],
        solimplimit=_STIFF["solimp"],
    )
    mass = link_mass_kg(link, density)
    across = mass * (3 * rod.radius_m**2 + rod.length_m**2) / 12
    moments = _text([mass * rod.radius_m**2 / 2, across, across])
    SubElement(body, "inertial", pos=_text([rod.length_m / 2, 0, 0]), mass=repr(mass), diaginertia=moments)
    ends = _text([0, 0, 0, rod.length_m, 0, 0])
    SubElement(body, "geom", name=f"{vehicle.name}\n{link.name}", type="capsule", fromto=ends, size=repr(rod.radius_m))
    return body


def _servo(link: LinkFrame) -> dict[str, str]:
    gains, effort = link.joint.gains, link.joint.max_effort
    servo = {"kp": repr(gains.kp), "kv": repr(gains.kd), "forcerange": _text([-effort, effort])}
    return servo | ({"ki": repr(gains.ki), "imax": repr(effort / gains.ki)} if gains.ki else {})


def _compile(scenario: Scenario, root: Element) -> mujoco.MjModel:
    try:
        model = mujoco.MjModel.from_xml_string(tostring(root, encoding="unicode"))
    except ValueError as error:
        cause = " ".join(str(error).split())
        raise scenario.error(f"no multibody model can be made of this ({cause}). Check it", "vehicles") from None
    for vehicle in scenario.vehicles:
        # The compiler evens out moments that no solid has. Fitted and published ones are kept as given.
        model.body(part_name(vehicle)).inertia = _principal(vehicle.model.inertia)[0]
    return model


def stow_arms(scenario: Scenario, model: mujoco.MjModel, data: mujoco.MjData) -> None:
    for vehicle in scenario.vehicles:
        for link in link_frames(vehicle.model):
            data.qpos[model.joint(part_name(vehicle, link.joint_name)).qposadr] = link.joint.stow


def _pairs_that_never_collide(scenario: Scenario, model: mujoco.MjModel) -> Iterator[tuple[str, str]]:
    """Links of one arm, and parts of one vehicle whose rough shapes overlap when stowed.

    Any other overlap at the start is the scenario's mistake.
    """
    data = mujoco.MjData(model)
    stow_arms(scenario, model, data)
    mujoco.mj_fwdPosition(model, data)
    pairs = set()
    for contact in data.contact:
        geoms = sorted(contact.geom, key=lambda geom: model.geom_bodyid[geom])
        bodies = model.geom_bodyid[geoms]
        other, owner = (model.geom(geom).name.partition("\n")[0] for geom in geoms)
        if model.body_rootid[bodies[0]] == model.body_rootid[bodies[1]]:
            pairs.add((model.body(bodies[0]).name, model.body(bodies[1]).name))
        elif contact.dist < -_MOST_OVERLAP_M:
            index = [vehicle.name for vehicle in scenario.vehicles].index(owner)
            message = f"{owner} starts {-contact.dist:.2f} m inside {other}. Move it clear"
            raise scenario.error(message, "vehicles", index, "position_m")
    for vehicle in scenario.vehicles:
        links = link_frames(vehicle.model)
        pairs |= {
            (part_name(vehicle, first.name), part_name(vehicle, second.name))
            for i, first in enumerate(links)
            for second in links[i + 1 :]
            if first.arm == second.arm
        }
    yield from sorted(pairs)


def _principal(inertia: Array) -> tuple[Array, Array]:
    moments, axes = np.linalg.eigh(inertia)
    return moments, axes * np.sign(np.linalg.det(axes))


def _text(values: ArrayLike) -> str:
    return " ".join(map(repr, np.asarray(values, dtype=float).tolist()))
