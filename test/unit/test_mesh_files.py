import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import rov_sim
from builders import EXAMPLES, held_at, loaded, vehicle
from commands import result_of
from commands import rov_sim as command
from rov_sim.inspection import inspect
from rov_sim_geometry.solids.repair import Repairs, repaired
from rov_sim_geometry.solids.solid import Solid, volume_of


def box_mm():
    return trimesh.creation.box(bounds=[[0, 0, 0], [400, 300, 200]])


def saved(tmp_path, vertices, faces, kind="stl"):
    path = tmp_path / f"box.{kind.partition('_')[0]}"
    trimesh.Trimesh(vertices, faces, process=False).export(path, kind)
    return path


def test_a_box_in_millimetres_lifts_at_its_own_center_and_is_refused_without_its_unit(tmp_path):
    path = saved(tmp_path, box_mm().vertices, box_mm().faces)
    model = vehicle({"mesh": path, "units": "mm"})
    assert loaded(model).volume_m3 == approx(0.024)
    assert loaded(model).center_of_buoyancy_m == approx([0.2, 0.15, 0.1])
    assert held_at(model)["buoyancy"] == approx([0, 0, 241.33, 241.33 * 0.15, -241.33 * 0.2, 0], abs=0.005)
    with pytest.raises(rov_sim.ScenarioError, match=r"this part is 400 m long, and STL has no unit\. Add `units: mm`"):
        loaded(vehicle({"mesh": path}))
    assert result_of("check", path, "--units", "mm")["volume_m3"] == approx(0.024)
    refused = command("check", path)
    assert (refused.returncode, "400 m long" in refused.stderr, "--units mm" in refused.stderr) == (2, True, True)


def test_a_plausible_size_with_no_unit_is_taken_as_metres_and_said_so(tmp_path):
    facts, warnings = inspect(str(saved(tmp_path, box_mm().vertices / 1000, box_mm().faces)))
    assert facts["volume_m3"] == approx(0.024)
    assert "taken to be in metres, and 0.4 m long" in warnings[0]


FAULTS = {
    "all reversed": (lambda v, f: (v, f[:, ::-1]), "turned 1 shell(s) that faced inwards"),
    "one reversed": (lambda v, f: (v, np.vstack([f[:1, ::-1], f[1:]])), "turned 1 triangle(s)"),
    "no area": (
        lambda v, f: (np.vstack([v, (v[0] + v[1]) / 2]), np.vstack([f, [0, 8, 1]])),
        "removed 1 triangle(s) with no area",
    ),
    "doubled": (lambda v, f: (v, np.vstack([f, f])), "removed 12 repeated"),
    "two-sided": (lambda v, f: (v, np.vstack([f, f[:, ::-1]])), "removed 12 repeated"),
    "moved 100 m": (lambda v, f: (v + 100_000, f), ""),
}


@pytest.mark.parametrize("kind", ["stl", "stl_ascii", "obj"])
@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_that_is_safe_to_mend_is_mended_and_reported(tmp_path, fault, kind):
    spoil, report = FAULTS[fault]
    facts, warnings = inspect(str(saved(tmp_path, *spoil(box_mm().vertices, box_mm().faces), kind)), "mm")
    assert facts["volume_m3"] == approx(0.024)
    assert report in warnings[0] if report else not warnings


def test_a_box_with_a_side_missing_gets_no_volume(tmp_path):
    path = saved(tmp_path, box_mm().vertices, box_mm().faces[box_mm().face_normals[:, 2] < 0.5])
    facts, warnings = inspect(str(path), "mm")
    assert (facts["volume_m3"], facts["closed"]) == (None, False)
    assert "is open" in warnings[0]
    part = {"mesh": {"file": path, "units": "mm", "collision": "convex"}}
    with pytest.raises(rov_sim.ScenarioError, match=r"parts\[0\]: the mesh is open .* give two of"):
        loaded(vehicle(part))
    assert loaded(vehicle(part | {"mass_kg": 2, "density_kg_m3": 1000})).volume_m3 == approx(0.002)


def test_a_pinhole_is_closed(tmp_path):
    ball = trimesh.creation.icosphere(4, 0.2)
    facts, warnings = inspect(str(saved(tmp_path, ball.vertices, ball.faces[1:])), "m")
    assert facts["volume_m3"] == approx(ball.volume)
    assert "closed 1 small hole" in warnings[0]


@given(st.lists(st.booleans(), min_size=80, max_size=80), st.floats(-1e3, 1e3))
def test_a_closed_shell_has_its_volume_whichever_way_each_triangle_faces(turned, offset):
    ball = trimesh.creation.icosphere(1)
    faces = np.where(np.array(turned)[:, None], ball.faces[:, ::-1], ball.faces)
    solid = repaired(Solid(np.array(ball.vertices) + offset, faces), Repairs())
    assert solid.closed
    assert volume_of(solid.corners).amount == approx(ball.volume)


@pytest.mark.parametrize(
    ("suffix", "size_m"), [("glb", [0.4, 0.2, 0.3]), ("gltf", [0.4, 0.2, 0.3]), ("ply", [0.4, 0.3, 0.2])]
)
def test_gltf_is_in_metres_with_y_up_and_keeps_its_nodes_and_colours(tmp_path, suffix, size_m):
    box, scene = box_mm(), trimesh.Scene()
    box.visual.face_colors = [255, 0, 0, 255]
    scene.add_geometry(box, geom_name="float", transform=np.diag([1e-3, 1e-3, 1e-3, 1]))
    scene.export(tmp_path / f"box.{suffix}")
    facts, _ = inspect(str(tmp_path / f"box.{suffix}"))
    assert facts["size_m"] == approx(size_m)
    assert facts["solids"] == [
        {"name": "box" if suffix == "ply" else "float", "volume_m3": approx(0.024), "color": [1, 0, 0]}
    ]


def test_collada_says_its_own_unit_and_which_way_is_up(tmp_path):
    text = trimesh.exchange.dae.export_collada(box_mm()).decode()
    for axis, size_m in (("Z", [0.4, 0.3, 0.2]), ("Y", [0.4, 0.2, 0.3])):
        asset = f'<unit name="millimeter" meter="0.001"/><up_axis>{axis}_UP</up_axis>'
        (tmp_path / "box.dae").write_text(text.replace("<up_axis>Y_UP</up_axis>", asset))
        assert inspect(str(tmp_path / "box.dae"))[0]["size_m"] == approx(size_m)


def test_step_keeps_its_own_unit(tmp_path):
    text = (EXAMPLES / "scout.step").read_text()
    (tmp_path / "large.step").write_text(text.replace(".MILLI.,.METRE.", ".CENTI.,.METRE."))
    assert inspect(str(tmp_path / "large.step"), "mm")[0]["size_m"] == approx([4, 3.1, 2.4])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("hull.x_t", b"anything", "this is a Parasolid file.* Export it as STEP"),
        ("hull.stp", b"**ABCDEFGHIJKLMNOPQRSTUVWXYZabc", "this is a Parasolid file"),
        ("hull.step", b"ISO-10303-21;\nHEADER;", "no solid or surface can be read"),
        ("hull.igs", b"not IGES", "no surface can be read"),
        ("hull.stl", b"", "no triangles can be read"),
        ("hull.stl", b"\0" * 80 + b"\xff\xff\xff\x7f" + b"\1" * 70, "Export it again"),
        ("hull.obj", b"v 0 0 0\nv 1 0 0\nv nan 1 0\nf 1 2 3\n", "not numbers"),
        ("hull.glb", b"glTF\2\0\0\0", "cannot be read as glTF"),
        ("hull.dae", b"<COLLADA", "cannot be read as COLLADA"),
    ],
)
def test_a_file_that_cannot_be_read_says_what_to_do(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(rov_sim.ScenarioError, match=message):
        inspect(str(tmp_path / name))
