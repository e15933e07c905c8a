"""The parameters of hulls and links, laid out for the kernels."""

import mujoco
import numpy as np

from rov_sim_core.arrays import Records
from rov_sim_core.files.scenario import Scenario
from rov_sim_core.signals import FORCES
from rov_sim_dynamics.plant.multibody import link_mass_kg, part_name
from rov_sim_geometry.arms import link_frames

THRUST, DRAG, BUOYANCY, WEIGHT, ADDED_MASS, CONTACT, TETHER, EXTERNAL = range(len(FORCES))

HULL = np.dtype(
    [
        # Where it is in MuJoCo's arrays, and in ours.
        ("body", np.int64),
        ("qpos", np.int64),
        ("dof", np.int64),
        ("mass_entry", np.int64),
        ("thrusters", np.int64, 2),
        ("links", np.int64, 2),
        # Parameters.
        ("size", float, 3),
        ("weight_n", float),
        ("center_of_gravity", float, 3),
        ("buoyancy_n", float),
        ("center_of_buoyancy", float, 3),
        ("added_mass", float, (6, 6)),
        ("linear_drag", float, (6, 6)),
        ("quadratic_drag", float, (6, 6)),
        ("current", float, 3),
        # Held for a tick.
        ("tether_force", float, 3),
        ("tether_point", float, 3),
        ("tether_moment", float, 3),
        ("external", float, 6),
        ("start_velocity", float, 6),  # as MuJoCo has it
        ("start_relative", float, 6),  # nu_r
        # Summed over a tick.
        ("forces", float, (len(FORCES), 6)),
        # Left by the latest substep.
        ("total_mass", float, (6, 6)),  # body frame, with the added mass and the arms locked
        ("tether_wrench", float, 6),
        # Working space.
        ("load", float, 6),
        ("link_load", float, 6),
        ("before", float, 6),
        ("after", float, 6),
        ("middle", float, 6),
        ("momentum", float, 6),
        ("drag", float, (6, 6)),
        ("system", float, (6, 6)),
    ],
    align=True,
)

LINK = np.dtype(
    [
        ("body", np.int64),
        ("length_m", float),
        ("radius_m", float),
        ("weight_n", float),
        ("buoyancy_n", float),
        ("mass_kg", float),
        ("drag_factor", float),  # rho C_d d l / 2
    ],
    align=True,
)


def hull_records(scenario: Scenario, model: mujoco.MjModel) -> Records:
    ocean, hulls, links = scenario.ocean, np.zeros(len(scenario.vehicles), HULL), 0
    for hull, vehicle, thrusters in zip(hulls, scenario.vehicles, scenario.thruster_slices, strict=True):
        body, spec = model.body(part_name(vehicle)), vehicle.model
        dof, count = int(body.dofadr[0]), len(link_frames(spec))
        assert list(model.M_rownnz[dof : dof + 6]) == [1, 2, 3, 4, 5, 6], "the hull's block of M must be dense"
        hull["body"], hull["qpos"], hull["dof"] = body.id, model.jnt_qposadr[body.jntadr[0]], dof
        hull["mass_entry"] = model.M_rowadr[dof]
        hull["thrusters"], hull["links"] = (thrusters.start, thrusters.stop), (links, links + count)
        links += count
        hull["size"], hull["current"] = spec.size_m, ocean.current_m_s
        hull["weight_n"], hull["center_of_gravity"] = spec.mass_kg * ocean.gravity_m_s2, spec.center_of_gravity_m
        hull["buoyancy_n"] = ocean.density_kg_m3 * spec.volume_m3 * ocean.gravity_m_s2
        hull["center_of_buoyancy"], hull["added_mass"] = spec.center_of_buoyancy_m, spec.added_mass_matrix
        hull["linear_drag"], hull["quadratic_drag"] = spec.linear_drag, spec.quadratic_drag
    return hulls


def link_records(scenario: Scenario, model: mujoco.MjModel) -> Records:
    density, gravity = scenario.ocean.density_kg_m3, scenario.ocean.gravity_m_s2
    links = [(vehicle, link) for vehicle in scenario.vehicles for link in link_frames(vehicle.model)]
    records = np.zeros(len(links), LINK)
    for record, (vehicle, link) in zip(records, links, strict=True):
        rod = link.joint.link
        record["body"] = model.body(part_name(vehicle, link.name)).id
        record["length_m"], record["radius_m"] = rod.length_m, rod.radius_m
        record["weight_n"] = link.share * rod.mass_kg * gravity
        record["buoyancy_n"] = link.share * density * rod.volume_m3 * gravity
        record["mass_kg"] = link_mass_kg(link, density)
        record["drag_factor"] = density * rod.drag * rod.radius_m * rod.length_m
    return records
