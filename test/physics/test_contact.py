"""A contact only takes energy away. The hulls here are neutral and have no drag, so nothing else changes theirs."""

import math
import os
from itertools import product

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation

import rov_sim
from builders import RHO, fly, hull, scenario, section, simulation, twist
from rov_sim_files.ocean import Ocean

FLIGHTS = int(os.environ.get("ROV_SIM_FLIGHTS", "12"))
"""Of each hull into each surface."""
FLOOR_M, MIDDLE = -60.0, np.array([0.0, 0.0, -50.0])
FACES_EDGES_CORNERS = np.array([one for one in product((-1.0, 0.0, 1.0), repeat=3) if any(one)])
NO_WATER = {"added_mass": [0] * 6, "linear_drag": [0] * 6, "quadratic_drag": [0] * 6}


def brick(mass_kg, size_m):
    squares = np.square(size_m)
    return hull(mass_kg, size_m=size_m, inertia_kg_m2=(mass_kg * (squares.sum() - squares) / 12).tolist()) | NO_WATER


def shaped(**shape):
    """It weighs 1 kg and has 0.01 kg m^2 about every axis, whatever its shape."""
    inertia = [0.01] * 3
    return {
        "parts": [{"name": "hull", "mass_kg": 1, "volume_m3": 1 / RHO, "inertia_kg_m2": inertia} | shape]
    } | NO_WATER


def solid_mesh(corners):
    corners = np.asarray(corners, dtype=float).tolist()
    return {"vertices": corners, "triangles": [[0, 1, 2]], "hulls": [corners]}


HULLS = {
    "brick": (brick(2, [0.4, 0.3, 0.2]), 2, [0.13 / 6, 0.2 / 6, 0.25 / 6]),
    "ball": (shaped(sphere_m={"radius": 0.1}), 1, [0.01] * 3),
    "can": (shaped(cylinder_m={"radius": 0.08, "length": 0.4}), 1, [0.01] * 3),
}


def structure(half_m, **shape):
    site = {"structures": [{"name": "it", "position_m": [0, 0, MIDDLE[2] - FLOOR_M]} | shape]}
    return {"site": site}, [(MIDDLE + half_m * way, way) for way in FACES_EDGES_CORNERS]


def relief(z_m, extent_m):
    """The foot, the middle and the brink of the face all round it, and the points of its grid from above."""
    z_m, marks = np.array(z_m, dtype=float), []
    last = len(z_m) - 1
    for row, column in product(range(last + 1), repeat=2):
        out = np.array([(column == last) - (column == 0), (row == last) - (row == 0), 0.0])
        top = np.array([(column / last - 0.5) * extent_m, (row / last - 0.5) * extent_m, z_m[row, column]])
        marks.append((top, out + np.array([0, 0, 1])))
        if out.any():
            foot = np.array([*top[:2], z_m.min()])
            marks += [((top + foot) / 2, out), (foot, out + np.array([0, 0, 1]))]
    return {"ocean": {"seabed": {"z_m": z_m.tolist(), "extent_m": extent_m}}}, marks


def crags(points, extent_m, height_m):
    return relief(FLOOR_M + height_m * np.random.default_rng(points).random((points, points)), extent_m)


def another_body():
    other = {"name": "other", "model": brick(3000, [2, 2, 2]), "position_m": MIDDLE.tolist()}
    return {"objects": [other]}, [(MIDDLE + way, way) for way in FACES_EDGES_CORNERS]


SURFACES = {
    "plain": ({}, [(np.array([0, 0, FLOOR_M]), np.array([0, 0, 1.0]))]),
    "plateau": relief([[-50, -50, -50], [-50, FLOOR_M, -50], [-50, -50, -50]], 100),
    "slope": relief(np.tile(np.linspace(FLOOR_M, -50, 33), (33, 1)), 12),
    "steep facets": crags(9, 12, 20),
    "facets smaller than the hull": crags(33, 4, 1),
    "box": structure(1.0, box_m=[2, 2, 2]),
    "thin wall": structure(np.array([0.001, 2, 2]), box_m=[0.002, 4, 4]),
    "cylinder": structure(np.array([0.7, 0.7, 1]), cylinder_m={"radius": 1, "length": 2}),
    "rod": structure(np.array([0, 0, 2]), cylinder_m={"radius": 0.005, "length": 4}),
    "sphere": structure(0.6, sphere_m={"radius": 1}),
    "pipe": structure(np.array([1, 0, 0]), pipe_m={"radius": 0.1, "points": [[-1, 0, 0], [1, 0, 0], [1, 1, 0]]}),
    "convex piece": structure(1.0, mesh=solid_mesh(FACES_EDGES_CORNERS * [1, 1, 1])),
    "flat piece": structure(np.array([2, 2, 0]), mesh=solid_mesh([[-2, -2, 0], [2, -2, 0], [2, 2, 0], [-2, 2, 0]])),
    "inside corners": ({"site": {"structures": [{"name": "it", "walls_m": [3, 3, 3]}]}}, [
        (np.array([1.5 * x, 1.5 * y, FLOOR_M + z]), np.array([-x, -y, 1.0]))
        for x, y, z in product((-1, 0, 1), (-1, 1), (0, 1))
    ]),
    "another body": another_body(),
}  # fmt: skip


def world(model, site=None, ocean=None, **keys):
    floor = {} if ocean and "seabed" in ocean else {"depth_m": -FLOOR_M}
    return scenario(model, site=site, position_m=[0, 0, -10]) | {"ocean": floor | (ocean or {})} | keys


def terrain_of(keys):
    return Ocean.model_validate(world(hull(), **keys)["ocean"]).terrain


def speed_of_its_energy(seen, mass_kg, inertia_kg_m2):
    """What it would do if its spin went into speed too."""
    return math.sqrt(np.r_[[mass_kg] * 3, inertia_kg_m2] @ twist(seen) ** 2 / mass_kg)


@pytest.mark.parametrize("surface", SURFACES)
@pytest.mark.parametrize("kind", HULLS)
def test_a_light_hull_never_leaves_faster_than_it_came(kind, surface):
    (model, *masses), (keys, marks) = HULLS[kind], SURFACES[surface]
    sim, random, hits = rov_sim.make(world(model, **keys)), np.random.default_rng(15), 0
    ground = terrain_of(keys)
    for flight in range(FLIGHTS):
        mark, out = marks[random.integers(len(marks))]
        away = out / np.linalg.norm(out) + random.uniform(-0.5, 0.5, 3)
        start, speed = mark + 0.6 * away / np.linalg.norm(away), math.exp(random.uniform(math.log(0.25), math.log(8)))
        attitude, aim = Rotation.random(rng=random), mark + random.uniform(-0.1, 0.1, 3) - start
        velocity = attitude.inv().apply(speed * aim / np.linalg.norm(aim))
        sim.reset()
        try:
            sim.set_pose(position_m=start, rpy_deg=attitude.as_euler("xyz", degrees=True), velocity_m_s=velocity)
        except rov_sim.ScenarioError:
            continue
        track = fly(sim, 0.8 / speed + 0.3)
        hits += any(seen.forces["contact"].any() for seen in track)
        assert max(speed_of_its_energy(seen, *masses) for seen in track) < 1.001 * speed, f"flight {flight}"
        around = track[-1].truth.position_m + 0.1 * FACES_EDGES_CORNERS
        assert (around[:, 2] > ground.under(around)[0]).any(), f"flight {flight} ends underground"
    assert hits > FLIGHTS / 8


SLOPE = {"depth_m": 30, "seabed": {"slope": [0.1, 0], "extent_m": 100}}
"""Its face at x = 50 stands from z = -35 to -25."""


def test_a_bluerov2_at_full_stick_stops_against_the_face_of_the_relief():
    start = {"position_m": [53, 0, -31], "rpy_deg": [0, 0, 180], "autopilots": ["heading", "depth", "attitude"]}
    track = fly(simulation("bluerov2-heavy-fitted", ocean=SLOPE, **start), 12, pilot=[1, 0, 0, 0, 0, 0])
    first = next(tick for tick, seen in enumerate(track) if seen.forces["contact"].any())
    speeds = [np.linalg.norm(seen.truth.velocity_m_s) for seen in track]
    assert max(speeds[first:]) < speeds[first - 1] < 1.5
    assert 50.1 < track[-1].truth.position_m[0] < 50.45  # half of a hull that is 0.46 by 0.58 by 0.25 m
    assert track[-1].truth.position_m[2] == approx(-31, abs=0.5)


def test_the_face_bears_no_weight_without_friction():
    sim = simulation(HULLS["brick"][0], ocean=SLOPE | {"seabed_friction": 0}, position_m=[50.2, 0, -28])
    end = fly(sim, 2, acceleration=[-1, 0, -1, 0, 0, 0])[-1]
    assert end.truth.position_m == approx([50.2, 0, -28 - 2**2 / 2], abs=0.02)


@pytest.mark.parametrize(
    ("surface", "position_m"),
    [("plain", [0, 0, FLOOR_M + 0.081]), ("box", [1.181, 0, -50]), ("plateau", [50.181, 0, -55])],
)
def test_a_hull_that_is_put_19_mm_into_something_comes_out_and_stays_there(surface, position_m):
    sim = rov_sim.make(world(HULLS["brick"][0], **SURFACES[surface][0]))
    sim.set_pose(position_m=position_m)
    end = fly(sim, 1)[-1]
    assert np.linalg.norm(end.truth.position_m - position_m) == approx(0.019, abs=0.003)
    assert np.abs(twist(end)).max() < 0.01


@pytest.mark.parametrize("surface", ["plain", "plateau", "box", "convex piece", "cylinder", "another body"])
def test_a_hull_that_is_deep_in_before_it_is_felt_is_not_thrown_out(surface):
    keys, marks = SURFACES[surface]
    sim = rov_sim.make(world(HULLS["brick"][0], **keys))
    for mark, out in marks[:6]:
        way = out / np.linalg.norm(out)
        sim.reset()
        sim.set_pose(position_m=mark + 0.71 * way, velocity_m_s=-45 * way)  # 0.22 m in each substep
        assert max(speed_of_its_energy(seen, *HULLS["brick"][1:]) for seen in fly(sim, 0.5)) < 1.001 * 45


@pytest.mark.parametrize("surface", ["steep facets", "facets smaller than the hull"])
def test_a_heavy_hull_comes_to_rest_on_top_of_crags(surface):
    keys, marks = SURFACES[surface]
    sim = rov_sim.make(world(HULLS["brick"][0] | {"volume_m3": 0.001}, **keys))
    ground = terrain_of(keys)
    for peak in sorted((mark for mark, out in marks if not out[:2].any()), key=lambda mark: -mark[2])[:4]:
        sim.reset()
        sim.set_pose(position_m=np.add(peak, [0.01, 0.02, 0.5]))
        for seen in fly(sim, 1.5):
            assert seen.truth.position_m[2] > ground.height_at(seen.truth.position_m) + 0.09


def test_a_line_that_the_current_carries_to_the_face_lies_against_it():
    tether = {"top_m": [50.5, 2, -30], "sections": [section(6, normal_drag=1.2)]}
    sim = simulation(hull(), ocean=SLOPE | {"current_m_s": [0.2, 0, 0]}, position_m=[50.5, -2, -30], tether=tether)
    sim.set_current([-0.4, 0, 0])
    points = np.array([seen.tether.points_m for seen in fly(sim, 30, acceleration=[0] * 6)])
    assert points[..., 0].min() == approx(50, abs=0.03)
    assert points[..., 2].max() < -28  # as high as its slack reaches, and far below the brink


def test_a_camera_sees_the_face_where_a_hull_meets_it():
    camera = {"name": "eye", "type": "camera", "size_px": [32, 32], "position_m": [0.3, 0, 0]}
    sim = simulation(hull(sensors=[camera]), ocean=SLOPE, position_m=[53, 0, -31], rpy_deg=[0, 0, 180])
    assert fly(sim, 0.5)[-1].sensors["eye"].range_m[16, 16] == approx(2.7, abs=0.02)
