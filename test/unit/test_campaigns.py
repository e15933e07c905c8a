import csv
import io
import math

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from builders import EXAMPLES
from rov_sim import ScenarioError
from rov_sim.catalog import LIBRARY, load_scenario
from rov_sim.planning.plan import Plan
from rov_sim_analysis.campaign.flying import failure, fly
from rov_sim_analysis.campaign.ledger import Ledger
from rov_sim_analysis.campaign.page import as_html, doubts, wilson_interval
from rov_sim_analysis.campaign.runs import Runs
from rov_sim_analysis.campaign.table import as_csv, row_of
from rov_sim_files.campaign import Campaign

BOX = "{mass_kg: 10, volume_m3: 0.01, inertia_kg_m2: &same [1, 1, 1], size_m: *same}"


@pytest.fixture
def runs_of(tmp_path):
    def load(text, pilot=None):
        (tmp_path / "trial.yaml").write_text(f"schema_version: 1\nkind: campaign\n{text}\n")
        return Runs(LIBRARY.load(Campaign, tmp_path / "trial.yaml"), pilot)

    return load


def plan_of(runs, row=0):
    return Plan.parse(runs.job(runs[row]).plan)


def test_every_combination_is_run_with_the_same_seeds_and_draws(runs_of):
    runs = runs_of(
        "scenario: pool\nseed: 7\nrepeats: 2\ndraw: {ocean.silt: {uniform: [0, 1]}}\n"
        "sweep: {step_s: [0.01, 0.005], ocean.particles: {range: [0, 0.3], count: 4}}"
    )
    rows = [(*run.values.values(), run.seed) for run in runs]
    assert [row[:2] for row in rows[::2]] == [(step, many) for step in (0.01, 0.005) for many in (0, 0.1, 0.2, 0.3)]
    assert [row[2:] for row in rows] == [(rows[0][2], 7), (rows[1][2], 8)] * 8
    assert rows[0][2] != rows[1][2]


def test_draws_follow_their_distributions_and_another_key_moves_none(runs_of):
    text = "scenario: pool\nrepeats: 600\ndraw:\n  ocean.silt: {uniform: [1, 3]}\n"
    more = "  ocean.particles: {normal: [5, 0.5]}\n  ocean.daylight_lux: {log_uniform: [1, 1e4]}\n"
    runs = runs_of(text + more + "  ocean.water_type: {choice: [II, III]}")
    *numbers, kinds = zip(*(run.values.values() for run in runs), strict=True)
    for values, law in zip(numbers, (stats.uniform(1, 2), stats.norm(5, 0.5), stats.loguniform(1, 1e4)), strict=True):
        assert stats.kstest(values, law.cdf).pvalue > 0.01
    assert stats.binomtest(kinds.count("II"), 600).pvalue > 0.01
    assert abs(np.corrcoef(numbers[:2])[0, 1]) < 0.15
    assert runs_of(text)[17].values["ocean.silt"] == numbers[0][17]


def test_a_key_leads_into_named_files_lists_and_defaults(runs_of):
    keys = {
        "vehicle.model.thrusters.aft_port.lag_s": 0.4,
        "vehicles.rov.tether.sections[0].diameter_m": 0.03,
        "vehicles[0].velocity_m_s[1]": 0.2,
        "ocean.waves[0].height_m": 1.5,
        "ocean.waves[0].period_s": 7,
    }
    sweep = "".join(f"\n  {key}: [{value}]" for key, value in keys.items())
    factor = "\n  vehicle.model.linear_drag: {values: [2], as_factor: true}"
    world = plan_of(runs_of(f"scenario: wellhead\nsweep:{sweep}{factor}")).scenario
    vehicle = world.vehicles[0]
    assert [one.lag_s for one in vehicle.model.thrusters] == [0.15, 0.15, 0.4, *[0.15] * 5]
    assert (vehicle.tether.sections[0].diameter_m, vehicle.velocity_m_s) == (0.03, (0, 0.2, 0))
    assert [(one.height_m, one.period_s) for one in world.ocean.waves] == [(1.5, 7)]
    assert np.diag(vehicle.model.linear_drag).tolist() == [120, 180, 220, 1800, 3000, 2400]
    assert load_scenario("wellhead").vehicles[0].model.thrusters[2].lag_s == 0.15


def test_what_follows_from_a_key_is_worked_out_again(runs_of, tmp_path):
    (tmp_path / "fleet").mkdir()
    (tmp_path / "fleet/sea.yaml").write_text("schema_version: 1\nkind: scenario\nvehicles: [{model: cube.yaml}]")
    parts = "parts: [{name: cube, box_m: [1, 1, 1], density_kg_m3: 1000}]"
    (tmp_path / "fleet/cube.yaml").write_text(f"schema_version: 1\nkind: vehicle\n{parts}")
    runs = runs_of("scenario: fleet/sea.yaml\nsweep:\n  vehicle.model.parts.cube.box_m[0]: [2]")
    model = plan_of(runs).scenario.vehicles[0].model
    assert (model.mass_kg, model.volume_m3, model.inertia[2, 2]) == approx((2000, 2, 2000 * 5 / 12))


def test_a_value_that_an_alias_shares_changes_in_one_place(runs_of):
    runs = runs_of(f"scenario: {{vehicles: [{{model: {BOX}}}]}}\nsweep:\n  vehicle.model.size_m[0]: [2]")
    model = plan_of(runs).scenario.vehicles[0].model
    assert (model.size_m, model.inertia[0, 0]) == ((2, 1, 1), 1)


def test_an_exercise_takes_keys_of_its_own_and_of_its_world(runs_of):
    sweep = "vehicle.position_m[0]: [-2]\n  vehicle.model.mass_kg: [3310]\n  ocean.depth_m: [70]\n  time_limit_s: [200]"
    current = "current_speed_m_s: [2]\n  current_towards_deg: [120]"
    plan = plan_of(runs_of(f"scenario: station-keeping\nsweep:\n  {sweep}\n  {current}"))
    vehicle, ocean = plan.scenario.vehicles[0], plan.scenario.ocean
    assert (vehicle.position_m, vehicle.model.mass_kg, ocean.depth_m) == ((-2, 3, -57), 3310, 70)
    assert (plan.exercise.time_limit_s, plan.demo) == (200, True)
    assert ocean.current_m_s == approx((math.sqrt(3), -1, 0))
    assert plan_of(
        runs_of("scenario: station-keeping\nsweep: {current_speed_m_s: [1]}")
    ).scenario.ocean.current_m_s == (approx((0.6, 0.8, 0)))


def test_vehicles_beside_the_campaign_can_be_swept_with_keys_under_them(runs_of, tmp_path):
    thruster = "{name: a, position_m: [0, 0, 0], direction: [1, 0, 0], max_forward_n: 9}"
    keys = f"mass_kg: 10\nvolume_m3: 0.01\ninertia_kg_m2: [1, 1, 1]\nthrusters: [{thruster}]"
    (tmp_path / "box.yaml").write_text(f"schema_version: 1\nkind: vehicle\n{keys}")
    under = "vehicle.model.mass_kg: {values: [2], as_factor: true}\n  vehicle.model.thrusters[*].lag_s: [0.3]"
    fleet = "vehicle.autopilots: [[]]\n  vehicle.model: [box.yaml, rexrov, rexrow]"
    runs = runs_of(f"scenario: open-sea\nsweep:\n  {under}\n  {fleet}")
    models = [plan_of(runs, row).scenario.vehicles[0].model for row in range(2)]
    assert [one.mass_kg for one in models] == approx([20, 2 * 1862.87])
    assert [[thruster.lag_s for thruster in one.thrusters] for one in models] == [[0.3], [0.3] * 8]
    count, first = runs.refusals()
    assert (count, "row 2" in first, "Did you mean rexrov" in first) == ("Of 3 runs tried, 1 cannot start.", True, True)


def test_a_sweep_that_changes_nothing_is_named(runs_of):
    runs = runs_of("scenario: pool\nsweep: {current_towards_deg: [0, 90], step_s: [0.01, 0.005]}")
    rows = [row_of(runs, run, {"status": "done", "state_digest": str(run.values["step_s"])}) for run in runs]
    assert [text.split()[0] for text in doubts(runs, rows)] == ["current_towards_deg"]


def test_a_factor_scales_an_estimated_drag_and_cannot_take_it_away(runs_of):
    sweep = f"scenario: {{vehicles: [{{model: {BOX}}}]}}\nsweep:\n  vehicle.model.%s: {{values: [2], as_factor: true}}"
    doubled = plan_of(runs_of(sweep % "quadratic_drag")).scenario.vehicles[0].model
    assert doubled.quadratic_drag[0][0] == approx(2 * 1025 / 2 * 1.05)
    with pytest.raises(ScenarioError, match="leaves its drag to be estimated"):
        runs_of(sweep % "linear_drag")


def test_a_props_own_keys_can_be_varied(runs_of):
    world = f"scenario: {{vehicles: [{{model: {BOX}}}], objects: [{{name: load, prop: clump-weight}}]}}"
    runs = runs_of(f"{world}\nsweep:\n  objects.load.model.mass_kg: {{values: [1, 2], as_factor: true}}")
    light, heavy = (plan_of(runs, row).scenario.objects[0].model.mass_kg for row in range(2))
    assert heavy == approx(2 * light)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sweep:\n  ocean.dept_m: [5]", r"trial.yaml:5: sweep.ocean.dept_m: .*Did you mean depth_m"),
        ("sweep:\n  vehical.rpy_deg: [5]", "Did you mean vehicle"),
        ("sweep:\n  current_speed: [5]", "Did you mean current_speed_m_s"),
        ("sweep:\n  vehicle.position_m[3]: [5]", r"no item \[3\]"),
        ("sweep:\n  vehicles.auv.rpy_deg: [5]", "no item called 'auv'"),
        ("sweep:\n  step_s.x: [5]", "has no x inside"),
        ("sweep:\n  ocean..depth_m: [5]", "expected a key such as"),
        ("sweep:\n  step_s: 0.01", "expected a list"),
        ("sweep:\n  step_s: [1, 2]", "none of its runs can start.*\n.*step_s"),
        ("sweep:\n  step_s: [.nan]", "finite"),
        ("sweep:\n  ocean.water_type: {values: [2], as_factor: true}", "a factor needs numbers"),
        ("sweep:\n  ocean.current_m_s[0]: [1]\n  current_speed_m_s: [1]", "sets this as well"),
        ("sweep:\n  current_speed_m_s: [fast]", "expected numbers"),
        ("sweep: {step_s: [0.01]}\ndraw: {step_s: {choice: [0.01]}}", "swept as well"),
        ("draw:\n  step_s: {}", "needs one of: uniform"),
        ("repeats: 101\nsweep:\n  ocean.silt: {range: [0, 1], count: 1000}", "101,000 runs, and the limit is 100,000"),
        ("sweep: {step_s: [0.01]}\nplots: [{value: passed, against: step_s}]", "only an exercise is scored"),
        ("pilot: idle", "duration_s is missing"),
        ("pilot: mine.py", "--pilot mine.py"),
        ("sweep: {step_s: [0.01]}\nplots: [{value: pased, against: step_s}]", "Did you mean passed"),
    ],
)
def test_a_mistake_is_named_before_anything_runs(runs_of, text, message):
    with pytest.raises(ScenarioError, match=message):
        runs_of(f"scenario: pool\n{text}")


def test_a_file_cannot_have_python_run(runs_of, tmp_path):
    (tmp_path / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(ScenarioError, match=r"mine\.py"):
        runs_of("scenario: pool\nduration_s: 1\npilot: mine.py")
    assert not (tmp_path / "ran").exists()
    with pytest.raises(ScenarioError, match="has no pilot"):
        runs_of("scenario: pool\nduration_s: 1", str(tmp_path / "mine.py"))
    assert (tmp_path / "ran").exists()


def test_the_ledger_keeps_whole_lines_and_has_one_writer(tmp_path):
    path, result = tmp_path / "rows.csv.partial", {"status": "done", "depth_m": 0.1 + 0.2}
    ledger = Ledger(path)
    for digest, one in (("a", result), ("b", failure("no")), ("c", result)):
        ledger.add(digest, one)
    with pytest.raises(ScenarioError, match="Another campaign"):
        Ledger(path)
    ledger.close(finished=False)
    path.write_bytes(path.read_bytes()[:-5])
    ledger = Ledger(path)
    ledger.add("d", result)
    ledger.close(finished=False)
    assert list(map(Ledger(path).find, "abcd")) == [result, None, None, result]


@pytest.mark.parametrize(("passed", "count"), [(0, 5), (3, 8), (40, 40)])
def test_the_interval_of_a_pass_rate_is_scipys(passed, count):
    assert wilson_interval(passed, count) == approx(
        stats.binomtest(passed, count).proportion_ci(method="wilson"), abs=1e-6
    )


def test_users_text_stays_text_in_the_table_and_the_report(runs_of):
    markup = "=<img src=x onerror=alert(1)></script>"
    runs = runs_of(
        f"scenario: hover\ndescription: '{markup}'\nsweep:\n  title: ['{markup}', b]\n  pass_percent: [1, 2]"
    )
    done = {"status": "done", "passed": False, "reason": markup, "peak_tension_n": 1.0}
    rows = [row_of(runs, run, done if run.row else failure(markup)) for run in runs]
    first = next(csv.DictReader(io.StringIO(as_csv(rows).decode())))
    assert first["title"] == first["cause"] == f"'{markup}"
    page = as_html(runs, rows)
    assert "<img src=x" not in page
    assert "\\u003cimg src=x" not in page  # which Plotly would take for a tag
    assert "&lt;img src=x" in page


def test_the_example_and_its_pilot_load():
    runs = Runs(LIBRARY.load(Campaign, EXAMPLES / "campaign.yaml"), str(EXAMPLES / "hold_position.py"))
    assert len(runs) == 3 * 8 * 2
    assert not plan_of(runs).demo


def test_a_row_has_the_warnings_of_a_component_that_nothing_else_reads(runs_of, tmp_path):
    program = tmp_path / "reach.py"
    program.write_text("import rov_sim\ndef pilot(seen):\n    return rov_sim.Command(joints={'right_elbow': 9})\n")
    runs = runs_of("scenario: {vehicles: [{model: work-class}]}\nduration_s: 0.1", str(program))
    assert "right_elbow is asked to go past its range" in fly(runs.job(runs[0]))["warnings"]
