import copy
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import rov_sim
from builders import EXAMPLES, hull, scenario, section
from rov_sim.catalog import KINDS, LIBRARY, builtins, load_scenario
from rov_sim.inspection import inspect
from rov_sim_files.document import restore
from rov_sim_files.scenario import Scenario
from rov_sim_files.vehicle import Vehicle

VEHICLE = (EXAMPLES / "vehicle.yaml").read_text()
SCENARIO = (EXAMPLES / "scenario.yaml").read_text()


def refusal(folder, vehicle=VEHICLE, world=SCENARIO):
    (folder / "vehicle.yaml").write_text(vehicle)
    (folder / "scenario.yaml").write_text(world)
    with pytest.raises(rov_sim.ScenarioError) as caught:
        rov_sim.make(folder / "scenario.yaml")
    return str(caught.value).replace(f"{folder}/", "")


def line_with(text, part):
    return 1 + text[: text.index(part)].count("\n")


@pytest.mark.parametrize("name", [*builtins(), *sorted(map(str, EXAMPLES.glob("*.yaml")))])
def test_every_built_in_and_example_loads_with_no_warning(name):
    facts, warnings = inspect(name)
    assert facts["kind"] in KINDS
    assert warnings == []


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("mass_kg:", "mass:", "mass: unknown key. Did you mean mass_kg?"),
        (
            "1], max_forward_n",
            "1], max_foward_n",
            "thrusters[2].max_foward_n: unknown key. Did you mean max_forward_n?",
        ),
        ("mass_kg: 20.5", "mass_kg: -20.5", "mass_kg: must be greater than 0, not -20.5."),
        ("mass_kg: 20.5", "mass_kg: 20,5", "Write decimals with a point"),
        ("mass_kg: 20.5", "mass_kg: 20.5 kg", "The unit is in the key"),
        ("mass_kg: 20.5", "mass_kg: .nan", "mass_kg: must be a finite number"),
        ("mass_kg: 20.5", "mass_kg: true", "expected a number, not true"),
        ("frame: flu", "frame: ned", "Choose from: flu, frd."),
        ("frame: flu", "frame: FRD", "Did you mean frd?"),
        ("[5, 20, 20, 0.1, 0.2, 0.2]", "[5, 20, 20]", "expected 6 numbers for the diagonal, or 6 rows of 6"),
        ("[40, 60, 80,", "[-40, -60, -80,", "change every sign"),
        ("[0, 0, 0.02]", "[0, 0, 0,02]", "expected 3 numbers, but there are 4. Write decimals with a point"),
        ("direction: [0, 0, 1]", "direction: [0, 0,0]", "a direction cannot be zero"),
        ("name: starboard,", "name: port ,", "thrusters[1].name: port is used twice"),
        ("volume_m3: 0.02", "mass_kg:  21", "mass_kg: given twice"),
        ("volume_m3: 0.02", "\tvolume_m3: 0.02", "Use spaces, not tabs"),
        ("size_m: [0.5, 0.4, 0.3]", "size_m: [0.5, 0.4, 0.3 ", "Check that every bracket"),
        ("schema_version: 1", "schema_version: 7", "reads version 1, not 7"),
        ("kind: vehicle", "kind: site", "a file of kind 'site' cannot be used here"),
        ("name: box-rov", "name: !!python/object/apply:os.getcwd []", "a file holds plain values only"),
    ],
)
def test_a_fault_in_a_vehicle_file_gets_its_file_line_cause_and_remedy(tmp_path, right, wrong, message):
    text = VEHICLE.replace(right, wrong, 1)
    error = refusal(tmp_path, vehicle=text)
    assert error.startswith(f"vehicle.yaml:{line_with(VEHICLE, right)}: ")
    assert message in error


@pytest.mark.parametrize(
    ("right", "wrong", "at", "message"),
    [
        ("model: vehicle.yaml", "model: workclass", "model:", "Did you mean work-class?"),
        ("model: vehicle.yaml", "model: vehicel.yaml", "model:", "Did you mean vehicle.yaml?"),
        ("step_s: 0.01", "step_s: 10", "step_s", "less than or equal to 0.02"),
        ("name: rov", "name: my rov", "name: my", "letters, digits and underscores"),
        ("depth_m: 40", "depth_m: 12", "position_m", "under the seabed, which is at z = -12"),
        ("[10, 0, -15]", "[50, 0, -15]", "sections", "the line is 30 m long, but its ends are 51.7 m apart"),
        ("      top_m: [0, 0, -1]\n", "", "tether:", "top_m is missing"),
        ("segments: 60", "segments: 6000000", "segments", "less than or equal to 5000"),
        (
            "vehicles:",
            "site: {structures: [{name: leg, position_m: [10, 0, 25], box_m: [1, 1, 1]}]}\nvehicles:",
            "    position_m: [10, 0, -15]",
            "inside leg. Move it clear",
        ),
    ],
)
def test_so_does_a_fault_in_a_scenario(tmp_path, right, wrong, at, message):
    text = SCENARIO.replace(right, wrong, 1)
    error = refusal(tmp_path, world=text)
    assert error.startswith(f"scenario.yaml:{line_with(text, at)}: ")
    assert message in error


def test_a_mass_matrix_that_is_not_positive_definite_is_refused_by_name():
    added = np.diag([5.0, 5, 5, 0, 0, 0])
    added[0, 4] = added[4, 0] = 4
    with pytest.raises(rov_sim.ScenarioError, match=r"added_mass: .*not positive definite"):
        rov_sim.make(scenario(hull(added_mass=added)))


def test_two_vehicles_cannot_share_a_name():
    world = scenario(hull())
    world["vehicles"] *= 2
    with pytest.raises(rov_sim.ScenarioError, match=r"vehicles\[1\].name: rov is used twice"):
        rov_sim.make(world)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: f"# 20 \N{DEGREE SIGN}C\n---\n{text}".encode(),
        lambda text: text.replace("20.5", "2.05E1").replace("max_forward_n: 40", "max_forward_n: '4e1'").encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, saved):
    path = tmp_path / "véhicule 1.yaml"
    path.write_bytes(saved(VEHICLE))
    assert LIBRARY.load(Vehicle, path).model_dump() == LIBRARY.load(Vehicle, EXAMPLES / "vehicle.yaml").model_dump()


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 3), ("utf-16", 1)])
def test_a_file_in_another_encoding_is_refused_with_its_line_and_what_to_do(tmp_path, encoding, line):
    path = tmp_path / "rov.yaml"
    path.write_bytes(f"# Measured\r\n# at\r\n# 20 \N{DEGREE SIGN}C\r\n{VEHICLE}".encode(encoding))
    with pytest.raises(rov_sim.ScenarioError, match=rf"rov.yaml:{line}: this is not UTF-8 text. Save it with"):
        LIBRARY.load(Vehicle, path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the file is empty"),
        ("a: " + "[" * 5000 + "]" * 5000, "nested more than 30 deep"),
        (
            "a0: &a0 [1]\n" + "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i}, ' * 9}]\n" for i in range(12)),
            "aliases are expanded",
        ),
        ("#" * 600_000, "larger than the limit of 500 kB"),
    ],
    ids=["empty", "deep", "aliases", "large"],
)
def test_a_file_past_a_limit_is_refused(tmp_path, text, message):
    assert message in refusal(tmp_path, world=text)


def test_a_table_typed_in_frd_is_turned_over_once():
    added = np.diag([5.0, 6, 7, 1, 1, 1])
    added[0, 4] = added[4, 0] = 0.5
    added[1, 5] = added[5, 1] = 0.25
    thruster = {"name": "t", "position_m": [1, 2, 3], "direction": [0, 0, 1], "max_forward_n": 1}
    world = load_scenario(
        scenario(hull(frame="frd", added_mass=added, center_of_buoyancy_m=[0, 0, -0.1], thrusters=[thruster]))
    )
    for read in (world, restore(Scenario, world.model_dump(mode="json"), "stored")):
        model = read.vehicles[0].model
        assert (model.added_mass[0][4], model.added_mass[1][5]) == (-0.5, 0.25)
        assert model.center_of_buoyancy_m == (0, 0, 0.1)
        assert (model.thrusters[0].position_m, model.thrusters[0].direction) == ((1, -2, -3), (0, 0, -1))


def test_a_stored_scenario_cannot_make_us_read_a_file():
    stored = load_scenario("pool").model_dump(mode="json")
    stored["vehicles"][0]["model"] = str(EXAMPLES / "vehicle.yaml")
    with pytest.raises(rov_sim.ScenarioError, match="cannot name other files"):
        restore(Scenario, stored, "bag")


def test_implausible_values_get_a_warning():
    (warning,) = load_scenario(scenario(hull(20500, volume_m3=0.02))).warnings()
    assert "weighs 20500 kg and displaces 20.5 kg" in warning


@pytest.mark.parametrize(
    ("keys", "warning"),
    [
        ({"ocean": {"density_kg_m3": 1.025, "depth_m": 1000}}, "unlike any water"),
        ({"site": {"structures": [{"name": "a", "position_m": [4, 0, -30], "box_m": [1, 1, 1]}]}}, "under the seabed"),
        (
            scenario(hull(), tether={"top_m": [0, 0, -495], "sections": [section(9) | {"diameter_m": 20}]}),
            "its density",
        ),
        ({"demo": {"steps": [{"duration_s": 1, "joints": {"elbow": 1}}]}}, "has no joint elbow"),
        ({"joystick": {"fly": {"surge": {"axis": 1}, "sway": {"axis": 1}}}}, "axis 1 is also used for fly.surge"),
        ({"joystick": {"actions": {"stow": "B", "arm": 6, "latch": 7}}}, "mixes keys' names"),
    ],
)
def test_so_do_other_likely_slips(keys, warning):
    assert warning in load_scenario(scenario(hull()) | keys).warnings()[0]


def test_keys_left_out_get_the_plain_defaults():
    truth = rov_sim.make({"vehicles": [{"model": hull(volume_m3=0.02)}]}).step().truth
    assert truth.acceleration_m_s2 == approx([0, 0, (1025 * 0.02 - 10) * 9.81 / 10])


def places(node, place=()):
    children = node.items() if isinstance(node, dict) else enumerate(node[:2]) if isinstance(node, list) else ()
    return [found for key, child in children for found in [(*place, key), *places(child, (*place, key))]]


WELLHEAD = load_scenario("wellhead").model_dump(mode="json", exclude_none=True)
ODD = [None, "", "x", -1, 0, 1e-300, 1e300, float("nan"), True, [], [1], [[1, 2], 3], {}, {"a": 1}, {1: 2}]


@settings(max_examples=400)
@given(st.sampled_from(places(WELLHEAD)), st.sampled_from(ODD))
def test_any_one_odd_value_loads_or_is_refused_with_its_place(place, value):
    node = world = copy.deepcopy(WELLHEAD)
    for key in place[:-1]:
        node = node[key]
    node[place[-1]] = value
    try:
        assert isinstance(load_scenario(world), Scenario)
    except rov_sim.ScenarioError as error:
        assert re.match(rf"scenario: ({place[0]}|vehicles)", str(error))
