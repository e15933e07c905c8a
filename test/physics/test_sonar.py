import math

import numpy as np
import pytest
from pytest import approx

import rov_sim
from builders import fly, hull, scenario, section, simulation
from rov_sim.catalog import load_scenario
from rov_sim_core.floor import floor_of
from rov_sim_core.rays import hit_site
from rov_sim_geometry.ray_tree import tree_of
from rov_sim_geometry.world import structure_pieces

FAN = {"name": "sonar", "type": "imaging_sonar", "beams": 240, "max_range_m": 40, "vertical_fov_deg": 10}
SCANNER = {"name": "sonar", "type": "scanning_sonar", "beams": 360, "sweep_s": 2, "max_range_m": 40}


def at(range_m, bearing_deg, z_m):
    return [range_m * math.cos(math.radians(bearing_deg)), range_m * math.sin(math.radians(bearing_deg)), z_m]


def pile(range_m, bearing_deg, radius=0.25, name="pile"):
    """Its near face is at that range, at the depth of a test vehicle."""
    return {
        "name": name,
        "position_m": at(range_m + radius, bearing_deg, 500),
        "cylinder_m": {"radius": radius, "length": 30},
    }


def found(ping):
    """Range and bearing: from the beams' ranges, and from the picture alone."""
    beams, (rows, columns) = np.isfinite(ping.ranges_m), np.nonzero(ping.image > ping.image.max() - 30)
    bearings = np.degrees(ping.bearings_rad)
    return (ping.ranges_m.min(), bearings[beams].mean()), (
        (rows.min() + 0.5) * ping.max_range_m / len(ping.image),
        bearings[columns].mean(),
    )


@pytest.mark.parametrize(("range_m", "bearing_deg"), [(4, 0), (17.3, 35), (33, -48)])
def test_a_target_is_at_its_true_range_and_bearing_from_a_turned_and_offset_head(range_m, bearing_deg):
    model = hull(sensors=[FAN | {"position_m": [1, 0, 0], "rpy_deg": [0, 0, 20]}])
    site = {"structures": [pile(range_m, 110 + bearing_deg)]}
    for seen_m, seen_deg in found(
        simulation(model, site=site, position_m=[0, -1, -500], rpy_deg=[0, 0, 90]).observe().sensors["sonar"]
    ):
        print(f"{seen_m - range_m:+.3f} m, {seen_deg - bearing_deg:+.2f} degrees")
        assert seen_m == approx(range_m, abs=0.1)  # a bin
        assert seen_deg == approx(bearing_deg, abs=0.25)  # half a beam


def test_a_scanning_sonar_goes_round_once_in_its_sweep_time():
    sim = simulation(hull(sensors=[SCANNER]), site={"structures": [pile(12, -140)]})
    pings = list({one.sensors["sonar"].time_s: one.sensors["sonar"] for one in fly(sim, 2)}.values())[1:]
    bearings, ranges = (np.concatenate([getattr(ping, key) for ping in pings]) for key in ("bearings_rad", "ranges_m"))
    assert np.degrees(np.unwrap(bearings)) == approx(np.arange(1, 361))
    assert (ranges.min(), np.degrees(bearings[np.isfinite(ranges)]).mean()) == approx((12, -140), abs=0.1)


def test_it_sees_loose_objects_and_the_tether_but_not_what_is_behind_a_wall():
    line = {"top_m": [20, -6, -520], "attachment_m": [-0.3, 0, 0], "sections": [section(1)]}
    world = scenario(hull(sensors=[FAN]), site={"structures": [pile(5, 30, 1), pile(15, 30, name="hidden")]})
    world["objects"] = [{"name": "crate", "model": hull(size_m=[1, 1, 1]), "position_m": [8.5, 0, -500]}]
    line |= {"top_m": at(10, -30, -480), "attachment_m": [0, 0, 0], "sections": [section(40, 1, 0.03)]}
    world["vehicles"].append(
        {"name": "other", "model": hull(20, volume_m3=0), "position_m": at(10, -30, -520.01), "tether": line}
    )
    ping = rov_sim.make(world).observe().sensors["sonar"]
    nearest = {
        bearing: ping.ranges_m[np.abs(np.degrees(ping.bearings_rad) - bearing) < 0.6].min()
        for bearing in (30, 0, -30, -45)
    }
    assert nearest == approx({30: 5, 0: 8, -30: 10, -45: math.inf}, abs=0.08)
    assert not ping.image[140:, np.degrees(ping.bearings_rad) > 15].any()


def test_the_seabed_fills_the_picture_and_a_block_on_it_casts_a_shadow_of_the_right_length():
    site = {"structures": [{"name": "block", "box_m": [0.2, 3, 1], "position_m": [9.9, 0, 0.5]}]}
    model = hull(sensors=[FAN | {"rpy_deg": [0, 15, 0], "vertical_fov_deg": 20}])
    image = simulation(model, site=site, position_m=[0, 0, -997]).observe().sensors["sonar"].image
    assert image[85:290, 200].all()
    dark = np.flatnonzero(image[105:290, 120] == 0) + 105
    assert (dark.min() / 10, dark.max() / 10) == approx((math.hypot(9.8, 3), math.hypot(15, 3)), abs=0.7)


def test_its_range_noise_is_as_stated_and_seeded():
    model, wall = (
        hull(
            sensors=[FAN | {"noise_m": 0.3, "rate_hz": 50, "beams": 40, "horizontal_fov_deg": 4, "vertical_fov_deg": 1}]
        ),
        {"name": "wall", "box_m": [1, 9, 9], "position_m": [10.5, 0, 500]},
    )
    runs = [
        np.array([one.sensors["sonar"].ranges_m for one in fly(simulation(model, site={"structures": [wall]}), 1)])
        for _ in range(2)
    ]
    assert (runs[0].mean(), runs[0].std()) == approx((10, 0.3), abs=0.025)
    assert np.array_equal(*runs)


def test_rays_agree_with_open3d_over_a_wellhead_on_hills():
    open3d = pytest.importorskip("open3d")
    from rov_sim_geometry.meshes import grid_triangles, shape_mesh

    relief = {"depth_m": 80, "seabed": {"relief_m": 1.5, "wavelength_m": 15, "extent_m": 200}}
    world = load_scenario(scenario(hull(), ocean=relief, site="subsea-well", position_m=[0, 0, -20]))
    pieces, terrain, peer = structure_pieces(world), world.ocean.terrain, open3d.t.geometry.RaycastingScene()
    for mesh in (shape_mesh(shape) for piece in pieces for shape in piece.shapes):
        peer.add_triangles(mesh.vertices.astype("f4"), mesh.triangles.astype("u4"))
    grid = np.dstack([*np.meshgrid(*[np.linspace(-100, 100, 257)] * 2), terrain.z_m]).reshape(-1, 3)
    peer.add_triangles(grid.astype("f4"), grid_triangles(257, 257).astype("u4"))
    directions = np.random.default_rng(0).normal([1, 0, -0.3], 0.3, (3000, 3))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    origin, site, floor = (-8.0, 0.5, -75.0), tree_of(pieces), floor_of(terrain)
    theirs = peer.cast_rays(np.column_stack([[origin] * 3000, directions]).astype("f4"))["t_hit"].numpy().clip(max=60)
    ours = np.array([hit_site(site, floor, origin, tuple(direction), 60.0)[0] for direction in directions])
    assert np.mean(np.abs(ours - theirs) < 2e-3) > 0.998  # but for rays that graze an edge
