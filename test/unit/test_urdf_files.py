import math

import numpy as np
import pytest
import trimesh
from pytest import approx

import rov_sim
from builders import NO_WATER, RHO, G, fly, hull, loaded, simulation
from rov_sim_geometry.arms import link_frames, link_poses

XACRO = '<robot name="model" xmlns:xacro="http://www.ros.org/wiki/xacro">{}</robot>'


def link(name, mass_kg, center="0 0 0", shape='<box size="0.04 0.04 0.04"/>'):
    inertia = '<inertia ixx="0.01" iyy="0.02" izz="0.025" ixy="0" ixz="0" iyz="0"/>'
    origin = f'<origin xyz="{center}"/>'
    return (
        f'<link name="{name}"><inertial>{origin}<mass value="{mass_kg}"/>{inertia}</inertial>'
        f"<collision>{origin}<geometry>{shape}</geometry></collision></link>"
    )


def joint(name, kind, parent, child, xyz="0 0 0", rpy="0 0 0", axis="0 1 0", span=1.6, more=""):
    return (
        f'<joint name="{name}" type="{kind}"><parent link="{parent}"/><child link="{child}"/><axis xyz="{axis}"/>'
        f'<origin xyz="{xyz}" rpy="{rpy}"/>'
        f'<limit lower="{-span}" upper="{span}" effort="200" velocity="1"/>{more}</joint>'
    )


@pytest.fixture
def arm(tmp_path):
    """A macro, in a package beside the one that holds its mesh. Its upper arm lies along z."""
    for package in ("arm_description", "common"):
        (tmp_path / "src" / package).mkdir(parents=True)
        (tmp_path / "src" / package / "package.xml").write_text(f"<package><name>{package}</name></package>")
    trimesh.creation.box([50, 50, 400]).export(tmp_path / "src/common/upper.stl")
    mesh = '<mesh filename="package://common/upper.stl" scale="0.001 0.001 0.001"/>'
    body = [
        link("base", 1),
        joint("${prefix}/anchor", "revolute", "${parent}", "base", xyz="0 0 5", span=0),
        link("upper", 4, "0 0 ${reach / 2}", mesh),
        joint("${prefix}/shoulder_joint", "revolute", "base", "upper"),
        link("hand", 1),
        joint("${prefix}/wrist", "continuous", "upper", "hand", xyz="0 0 ${reach}", rpy="0 0 ${pi / 2}", axis="0 0 1"),
        link("left", 0.1),
        joint("${prefix}/finger", "prismatic", "hand", "left", xyz="0 0.05 0.1", span=0.04),
        link("right", 0.1),
        joint(
            "${prefix}/other",
            "prismatic",
            "hand",
            "right",
            xyz="0 -0.05 0.1",
            span=0.04,
            more='<mimic joint="${prefix}/finger" multiplier="-1"/>',
        ),
    ]
    path = tmp_path / "src/arm_description/arm.xacro"
    path.write_text(
        XACRO.format(f'<xacro:macro name="arm" params="prefix parent reach:=0.4">{"".join(body)}</xacro:macro>')
    )
    return {"name": "arm", "urdf": path, "position_m": [0.6, 0, 0]}


def test_an_arm_keeps_its_frames_and_fingers(arm):
    model = loaded(hull(arms=[arm | {"urdf_args": {"reach": 0.5}, "stow_deg": {"shoulder": 45}}]))
    assert list(model.joints) == ["arm_shoulder", "arm_wrist", "arm_finger"]
    assert model.joints["arm_shoulder"].stow == approx(math.pi / 4)
    assert model.total_mass_kg == approx(10 + 6.2)
    poses = link_poses(link_frames(model), np.array([math.pi / 2, 0, 0.02]), np.zeros(3), np.eye(3))
    assert poses["arm_finger_link"][0] == approx([1.2, 0, 0.07], abs=1e-9)
    assert poses["arm_other_link"][0] == approx([1.2, 0, -0.07], abs=1e-9)


def test_it_moves_and_weighs_on_its_hull_as_its_file_says(arm):
    wet_n = G * np.array([1 - RHO * 0.04**3, 4 - RHO * 0.001, 1 - RHO * 0.04**3, 0.2 - 2 * RHO * 0.04**3])
    sim = simulation(hull(1e6, inertia_kg_m2=[1e9] * 3, arms=[arm]))
    end = fly(sim, 6, joints={"arm_shoulder": math.pi / 2, "arm_wrist": 4.0, "arm_finger": 0.02})[-1]
    assert list(end.joints.values()) == approx([math.pi / 2, 4, 0.02], abs=2e-3)
    static = end.forces["weight"] + end.forces["buoyancy"]
    assert static[[2, 4]] == approx([-wet_n.sum(), wet_n @ [0.6, 0.8, 1.0, 1.1]], rel=1e-3)


def test_a_vehicle_gets_its_mass_buoyancy_thrusters_and_arm(tmp_path):
    body = [
        '<link name="footprint"/>',
        link("base", 20, shape='<box size="0.4 0.25 0.2"/>'),
        joint("stand", "fixed", "footprint", "base"),
        link("propeller", 0.5),
        joint("spin", "continuous", "base", "propeller", xyz="-0.3 0 0", rpy="0 1.5707963268 0", axis="0 0 1"),
    ]
    (path := tmp_path / "rov.urdf").write_text(f'<robot name="rov">{"".join(body)}</robot>')
    with pytest.raises(rov_sim.ScenarioError, match=r"has 1 thrusters, .* Add `each_thruster"):
        loaded({"urdf": path})
    model = {"urdf": path, "each_thruster": {"max_forward_n": 41}} | NO_WATER
    pushed = fly(simulation(model, ocean={"gravity_m_s2": 0}), 0.2, pilot=[1, 0, 0, 0, 0, 0])[-1]
    assert pushed.truth.velocity_m_s == approx([41 / 20.5 * 0.2, 0, 0], abs=1e-6)
    assert loaded(model).volume_m3 == approx(0.02)
    body += [link("boom", 1), joint("swing", "revolute", "base", "boom", xyz="0.4 0 0")]
    path.write_text(f'<robot name="rov">{"".join(body)}</robot>')
    assert list(loaded(model).joints) == ["arm_swing"]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("<link name='a'>", "cannot be read|mismatched tag"),
        (link("a", 1) + link("b", 1), "must form one tree"),
        (link("a", 1) + joint("j", "fixed", "a", "b"), "the child of joint j, 'b', is not a link"),
        (link("a", "heavy"), "must be 1 number"),
        (
            link("a", 1, shape='<mesh filename="package://gone/a.stl"/>'),
            "collision mesh package://gone/a.stl cannot be found",
        ),
        ('<xacro:include filename="$(find gone)/a.xacro"/>', "there is no package gone"),
        (link("a", "$(arg mass)"), "Give it under `urdf_args`"),
        (link("a", "${[x.__class__ for x in [1]]}"), "more than arithmetic"),
    ],
)
def test_a_bad_model_says_why(tmp_path, body, message):
    (tmp_path / "a.xacro").write_text(XACRO.format(body))
    with pytest.raises(rov_sim.ScenarioError, match=message):
        loaded({"urdf": tmp_path / "a.xacro"})


def test_an_arm_stands_upright_on_a_vehicle_typed_in_frd(arm):
    model = loaded(hull(frame="frd", arms=[arm | {"position_m": [0.6, 0.1, 0.2]}]))
    poses = link_poses(link_frames(model), np.zeros(3), np.zeros(3), np.eye(3))
    assert poses["arm_wrist_link"][0] == approx([0.6, -0.1, 0.2], abs=1e-9)
    assert model.arms[0].grip == {2: 1.0}


def test_a_mistyped_argument_is_refused(arm):
    with pytest.raises(
        rov_sim.ScenarioError, match=r"it has no argument rech\. Choose from: .*reach|Invalid parameter"
    ):
        loaded(hull(arms=[arm | {"urdf_args": {"rech": 0.5}}]))


def test_with_no_collision_shapes_the_visual_ones_give_the_buoyancy(tmp_path):
    (tmp_path / "a.urdf").write_text(f"<robot>{link('a', 1).replace('collision', 'visual')}</robot>")
    assert loaded({"urdf": tmp_path / "a.urdf"}).volume_m3 == approx(0.04**3)
