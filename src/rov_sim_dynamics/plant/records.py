"""The parameters of hulls and links, laid out for the kernels."""

import mujoco
import numpy as np

from rov_sim_core import frames
from rov_sim_core.arrays import Array, Records
from rov_sim_core.directions import DIRECTIONS
from rov_sim_dynamics.plant.multibody import part_name
from rov_sim_files.scenario import Scenario
from rov_sim_geometry.arms import link_frames
from rov_sim_geometry.cells import hull_cells
from rov_sim_messages.signals import FORCES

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
        ("cells", np.int64, 2),
        ("patches", np.int64, 2),
        ("surfaces", np.int64, 2),
        # Parameters.
        ("size", float, 3),
        ("center", float, 3),  # of its box
        ("reach_m", float),  # from there to its farthest cell
        ("gravity", float),
        ("weight_n", float),
        ("center_of_gravity", float, 3),
        ("displaced_kg", float),
        ("center_of_buoyancy", float, 3),
        ("buoyancy_shift", float, 3),  # from the center of its cells to that, where it is typed
        ("deep_added_mass", float, (6, 6)),
        ("deep_linear_drag", float, (6, 6)),
        ("deep_quadratic_drag", float, (6, 6)),
        ("deep_speed_drag", float, (6, 6)),
        ("munk_spared", float),  # the share of the Munk moment that it does not feel
        ("half_density", float),
        ("drag_gain", float, 6),
        # The sea round it, in the latest substep.
        ("current", float, 3),  # in the world
        ("current_rate", float, 3),
        ("shear", float, (3, 3)),  # the current's gradient, in the body frame
        ("density_ratio", float),
        ("center_above_m", float),
        ("surface_normal", float, 3),  # in the body frame, and as long as makes heights vertical
        ("wet", float),  # the share of its volume
        ("added_mass", float, (6, 6)),  # of what is wet
        ("linear_drag", float, (6, 6)),
        ("quadratic_drag", float, (6, 6)),
        # Held for a tick.
        ("tether_force", float, 3),
        ("tether_point", float, 3),
        ("tether_moment", float, 3),
        ("tether_extra", float, 6),  # beyond those, in the next substep: in the world, about the origin
        ("tether_fall", float, 6),  # by how much that falls in each substep
        ("external", float, 6),
        ("driven", np.int64),  # 1 if `acceleration` takes the place of every load
        ("acceleration", float, 6),  # in the world's axes
        ("start_velocity", float, 6),  # as MuJoCo has it
        ("start_relative", float, 6),  # nu_r
        # Summed over a tick.
        ("forces", float, (len(FORCES), 6)),
        # Left by the latest substep.
        ("total_mass", float, (6, 6)),  # body frame, with the added mass and the arms locked
        ("tether_wrench", float, 6),
        ("held_back", np.int64),  # 1 if it would have passed the top speed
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
        ("direction", float, 3),
        ("mass_kg", float),
        ("displaced_kg", float),
        ("added_kg", float),  # across it
        ("axial_share", float),  # of that, along it
        ("excess_kg", float),  # what MuJoCo's mass, which is the same every way, has too much of along it
        ("gyration_m2", float, 3),  # its principal moments over its mass
        ("drag_factor", float),  # rho C_d d l / 2
        ("axial_drag_factor", float),  # rho C_d pi r^2 / 2
        ("last_dof", np.int64),  # of the joints that move it
    ],
    align=True,
)


def hull_records(scenario: Scenario, model: mujoco.MjModel) -> tuple[Records, Array, Array, Array]:
    """The hulls; and the cells, the patches and the patches' areas of all, end to end."""
    ocean, hulls, links = scenario.ocean, np.zeros(len(scenario.bodies), HULL), 0
    cells, patches, areas = np.zeros((0, 7)), np.zeros((0, 6)), np.zeros((0, len(DIRECTIONS)))
    for hull, placed, thrusters in zip(hulls, scenario.bodies, scenario.thruster_slices, strict=True):
        body, spec = model.body(part_name(placed)), placed.model
        dof, count = int(body.dofadr[0]), len(link_frames(spec))
        assert list(model.M_rownnz[dof : dof + 6]) == [1, 2, 3, 4, 5, 6], "the hull's block of M must be dense"
        hull["body"], hull["qpos"], hull["dof"] = body.id, model.jnt_qposadr[body.jntadr[0]], dof
        hull["mass_entry"] = model.M_rowadr[dof]
        hull["thrusters"], hull["links"] = (thrusters.start, thrusters.stop), (links, links + count)
        links += count
        own = hull_cells(spec)
        hull["cells"], cells = (len(cells), len(cells) + len(own)), np.vstack([cells, own])
        hull["buoyancy_shift"] = spec.center_of_buoyancy_m - own[:, 6] @ own[:, :3]
        hull["reach_m"] = np.linalg.norm(
            np.maximum(np.abs(own[:, :3] - spec.center_m) + own[:, 3:6], np.divide(spec.size_m, 2)), axis=1
        ).max()
        if spec.derived and spec.derived.patches:
            hull["patches"] = len(patches), len(patches) + len(spec.derived.patches)
            patches, areas = np.vstack([patches, spec.derived.patches]), np.vstack([areas, spec.patches[1]])
            hull["drag_gain"] = np.sqrt(spec.derived.drag_gains)
        hull["size"], hull["center"], hull["gravity"] = spec.size_m, spec.center_m, ocean.gravity_m_s2
        hull["current"], hull["density_ratio"], hull["half_density"] = ocean.current_m_s, 1.0, ocean.density_kg_m3 / 2
        hull["weight_n"], hull["center_of_gravity"] = spec.mass_kg * ocean.gravity_m_s2, spec.center_of_gravity_m
        hull["displaced_kg"], hull["center_of_buoyancy"] = (
            ocean.density_kg_m3 * spec.volume_m3,
            spec.center_of_buoyancy_m,
        )
        hull["deep_added_mass"] = spec.added_mass_in(ocean.density_kg_m3)
        hull["deep_speed_drag"], hull["munk_spared"] = spec.speed_drag, 1 - spec.munk_share
        hull["deep_linear_drag"], hull["deep_quadratic_drag"] = spec.linear_drag, spec.quadratic_drag
    return hulls, cells, patches, areas


def link_records(scenario: Scenario, model: mujoco.MjModel) -> Records:
    density = scenario.ocean.density_kg_m3
    links = [(vehicle, link) for vehicle in scenario.vehicles for link in link_frames(vehicle.model)]
    records = np.zeros(len(links), LINK)
    for record, (vehicle, link) in zip(records, links, strict=True):
        rod, body = link.link, model.body(part_name(vehicle, link.name))
        record["body"], record["gyration_m2"] = body.id, body.inertia / body.mass
        record["length_m"], record["radius_m"], record["direction"] = (
            rod.length_m,
            rod.radius_m,
            frames.unit(rod.direction),
        )
        record["mass_kg"], record["displaced_kg"] = link.share * rod.mass_kg, link.share * density * rod.volume_m3
        record["added_kg"] = rod.added_mass * record["displaced_kg"]
        record["drag_factor"] = density * rod.drag * rod.radius_m * rod.length_m
        record["axial_drag_factor"] = density * rod.axial_drag * np.pi * rod.radius_m**2 / 2
        record["axial_share"] = rod.axial_added_mass / rod.added_mass if rod.added_mass else 1.0
        moved = model.body(int(body.weldid[0]))
        record["last_dof"] = moved.dofadr[0] + moved.dofnum[0] - 1
    return records
