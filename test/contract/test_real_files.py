"""Other people's drawings, surveys and tables."""

import re

import numpy as np
import pytest
from pytest import approx

import rov_sim
from builders import FROM_GEOMETRY, RHO, fly, hull, loaded, simulation, vehicle
from rov_sim.inspection import inspect


@pytest.mark.parametrize("suffix", ["stp", "igs", "stl"])
def test_the_thruster_cap_has_one_volume_in_three_formats(reference_data, suffix):
    facts, warnings = inspect(str(reference_data / f"cad/thruster_cap.{suffix}"), "mm")
    print(f"{suffix}: {facts['volume_m3'] * 1e9:.1f} mm3")
    assert facts["volume_m3"] == approx(7471.7e-9, rel=0.005)
    assert not warnings


@pytest.mark.parametrize(
    ("name", "advice", "units", "kind"),
    [
        ("cad/propeller.stl", "--units mm", "mm", "mesh"),
        ("cad/thruster_main.stp", "is open .* give it two of", None, "mesh"),
        ("cad/gripper.step", "its solids overlap", None, "mesh"),
        ("models/bluerov_open_mm.stl", "483 m long", "mm", "mesh"),
        ("models/rexrov.stl", "turned 1 shell", None, "mesh"),
        ("sites/bathymetry.tif", "Set `origin`", None, "seabed"),
        ("sites/lon_lat_depth.xyz", "coordinates: degrees", "degrees", "seabed"),
        ("sites/adcp.txt", "Add `first_bin_m:`", None, "profiler's export"),
        ("wamit/semisub.1", "Add `length_m:`", None, "WAMIT file"),
        ("thrusters/t200_16v.csv", "force_unit: kgf", "kgf", "thruster table"),
    ],
)
def test_each_file_loads_or_says_what_to_add(reference_data, name, advice, units, kind):
    path = str(reference_data / name)
    try:
        said = " ".join(inspect(path)[1])
    except rov_sim.ScenarioError as refusal:
        said = str(refusal)
    assert re.search(advice, said)
    assert inspect(path, units)[0]["kind"] == kind


def test_an_assembly_that_declares_two_units_has_open_cascades_exact_volume(reference_data):
    facts, _ = inspect(str(reference_data / "cad/gripper.step"))
    assert facts["volume_m3"] == approx(822_036e-9, rel=0.005)  # by BRepGProp, on its surfaces
    assert "coupler gripper v1" in [solid["name"] for solid in facts["solids"]]


def test_the_t200s_workbook_and_csv_give_the_makers_headline_thrust(reference_data):
    tables = [
        {"file": reference_data / "thrusters/t200.xlsx", "voltage_v": 16},
        {"file": reference_data / "thrusters/t200_16v.csv", "force_unit": "kgf"},
    ]
    thrusters = [
        {"name": str(i), "position_m": [0, 0, 0], "direction": [1, 0, 0], "table": table}
        for i, table in enumerate(tables)
    ]
    sim = simulation(hull(thrusters=thrusters))
    for demand, kgf in ((1, 5.25), (-1, -4.07), (0.05, 0)):
        assert fly(sim, 0.02, thrusters=[demand] * 2)[0].thrust_n == approx([kgf * 9.80665] * 2, abs=0.06)


def test_a_vehicle_lands_on_a_surveyed_seabed_in_a_measured_current(reference_data):
    import rasterio

    with rasterio.open(path := reference_data / "sites/bathymetry.tif") as raster:
        heights = raster.read(1)
        row, column = np.argwhere((heights < -20) & (heights > -21))[500]
        origin = raster.xy(row, column)
    current = {"file": reference_data / "sites/adcp.txt", "first_bin_m": 1.6, "bin_m": 1}
    ocean = {"seabed": {"file": path, "origin": origin, "extent_m": 240}, "current": current}
    sinker = simulation(
        hull(volume_m3=0.001, linear_drag=[40] * 6), ocean=ocean, position_m=[0, 0, heights[row, column] + 1]
    )
    assert fly(sinker, 3)[-1].truth.position_m[2] == approx(heights[row, column] + 0.15, abs=0.02)
    drifter = simulation(hull(linear_drag=[40] * 6), ocean=ocean, position_m=[0, 0, 1.6 - 11.98])
    towards = np.radians(328.3)  # the first ensemble's first bin, at 0.1 m/s
    assert fly(drifter, 3)[-1].truth.velocity_m_s[:2] == approx(
        0.1 * np.array([np.sin(towards), np.cos(towards)]), abs=2e-3
    )


def test_wamits_semisubmersible_loads(reference_data):
    added = {"wamit": str(reference_data / "wamit/semisub.1"), "length_m": 1, "period_s": -1}
    assert loaded(hull(5e7, inertia_kg_m2=[5e10] * 3, added_mass=added)).added_mass[0][0] == approx(RHO * 1.30848e4)


def test_a_hull_of_266_pieces_floats_drags_and_flies(reference_data):
    mesh = {
        "file": reference_data / "models/bluerov_open_mm.stl",
        "units": "mm",
        "centered": True,
        "collision": "convex",
    }
    model = vehicle({"mesh": mesh}, **FROM_GEOMETRY)
    box_kg = RHO * np.prod(loaded(model).size_m)
    assert all(0.05 * box_kg < term < box_kg for term in np.diag(loaded(model).added_mass)[:3])
    end = fly(simulation(model), 10, external_wrench=[5, 0, 0, 0, 0, 0])[-1]
    assert end.forces["drag"][0] < -2
