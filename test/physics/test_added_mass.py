import logging
import math

import numpy as np
import pytest
import trimesh
from pytest import approx

from builders import RHO, fly, loaded, simulation, vehicle
from rov_sim_core import frames


def added_mass(*parts):
    return loaded(vehicle(*parts, added_mass="from_geometry")).added_mass_matrix


def test_a_sphere_adds_half_its_water_and_that_scales_with_the_water():
    center, half_kg = [0.3, -0.2, 0.5], RHO * 2 / 3 * math.pi * 0.25**3
    found = added_mass({"sphere_m": {"radius": 0.25}, "position_m": center})
    print(f"sphere: {found[0, 0] / half_kg - 1:+.2%}")
    assert found == approx(frames.rigid_mass_matrix(half_kg, center, np.zeros((3, 3))), rel=0.03, abs=1e-3 * half_kg)
    ball = vehicle({"sphere_m": {"radius": 0.25}, "density_kg_m3": 800}, added_mass="from_geometry")
    end = fly(simulation(ball, ocean={"density_kg_m3": 800}), 1, external_wrench=[100, 0, 0, 0, 0, 0])[-1]
    assert end.truth.velocity_m_s[0] == approx(100 / (3 * half_kg * 800 / RHO), rel=0.01)


def test_a_four_to_one_spheroid_has_lambs_coefficients(tmp_path):
    trimesh.creation.icosphere(4).apply_scale([1, 0.25, 0.25]).export(tmp_path / "spheroid.obj")
    e = math.sqrt(1 - 1 / 16)
    alpha = 2 * (1 - e**2) / e**3 * (math.atanh(e) - e)
    beta = 1 / e**2 - (1 - e**2) / e**3 * math.atanh(e)
    turning = e**4 * (beta - alpha) / ((2 - e**2) * (2 * e**2 - (2 - e**2) * (beta - alpha))) * (1 + 1 / 16) / 5
    expected = (
        RHO * 4 / 3 * math.pi / 16 * np.array([alpha / (2 - alpha), *[beta / (2 - beta)] * 2, 0, turning, turning])
    )
    found = np.diag(added_mass({"mesh": tmp_path / "spheroid.obj"}))
    print("spheroid:", *(f"{found[i] / expected[i] - 1:+.2%}" for i in (0, 1, 2, 4, 5)))
    assert found == approx(expected, rel=0.03, abs=1e-3)


def test_two_halves_that_overlap_have_the_added_mass_of_the_whole():
    halves = [{"box_m": [0.3, 0.3, 0.2], "position_m": [x, 0, 0]} for x in (-0.1, 0.1)]
    assert np.diag(added_mass(*halves)) == approx(np.diag(added_mass({"box_m": [0.5, 0.3, 0.2]})), rel=0.03)


def test_an_open_sheet_has_the_added_mass_of_a_disc():
    rim = [[0, 0.5 * math.cos(angle), 0.5 * math.sin(angle)] for angle in np.arange(48) * math.tau / 48]
    disc = {"vertices": [*rim, [0, 0, 0]], "triangles": [[i, (i + 1) % 48, 48] for i in range(48)]}
    model = loaded(vehicle({"mesh": disc, "mass_kg": 1, "volume_m3": 0.001}, added_mass="from_geometry"))
    assert model.added_mass[0][0] == approx(8 / 3 * RHO * 0.5**3, rel=0.05)
    assert "a skin wrapped round them" in " ".join(model.warnings())


def test_a_frame_of_several_parts_agrees_with_capytaine():
    capytaine = pytest.importorskip("capytaine")
    logging.getLogger("capytaine").setLevel(logging.ERROR)
    boxes = [
        ((0.5, 0.36, 0.1), (0.03, 0, 0.17)),
        ((0.56, 0.06, 0.06), (0, 0.16, -0.15)),
        ((0.56, 0.06, 0.06), (0, -0.16, -0.15)),
    ]
    boxes += [((0.3, 0.14, 0.14), (-0.05, 0.02, 0))]
    ours = added_mass(*({"box_m": size, "position_m": center} for size, center in boxes))
    meshes = [
        capytaine.mesh_parallelepiped(size, center, resolution=[2 * math.ceil(side / 0.042) for side in size])
        for size, center in boxes
    ]
    body = capytaine.FloatingBody(
        meshes[0].join_meshes(*meshes[1:]), capytaine.rigid_body_dofs(rotation_center=(0, 0, 0))
    )
    no_waves = capytaine.Delhommeau(tabulation_nr=0, tabulation_nz=0)  # with no surface, its tables are not used
    solver, unbounded = (
        capytaine.BEMSolver(method="direct", green_function=no_waves),
        {"free_surface": np.inf, "water_depth": np.inf, "rho": RHO},
    )
    results = [
        solver.solve(capytaine.RadiationProblem(body=body, radiating_dof=dof, omega=1.0, **unbounded))
        for dof in body.dofs
    ]
    theirs = np.array([[result.added_mass[dof] for dof in body.dofs] for result in results])
    errors = (ours - theirs) / np.sqrt(np.outer(np.diag(theirs), np.diag(theirs)))
    print(
        f"Capytaine, {body.mesh.nb_faces} panels:",
        *(f"{error:+.2%}" for error in np.diag(errors)),
        f"worst {np.abs(errors).max():.2%}",
    )
    assert np.abs(errors).max() < 0.05
