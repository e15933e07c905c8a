"""The sea and the seabed at each node."""

from rov_sim_core.arrays import Record, Records
from rov_sim_core.kernels import kernel
from rov_sim_core.sea import Sea, density_ratio_at, flow_at, surface_near
from rov_sim_core.terrain import Terrain
from rov_sim_core.vectors import add_scaled, dot, load, scale, store
from rov_sim_tether.records import ADDED_MASS, SPAN, WATER_MASS


def in_still_sea(nodes: Records, sea: Sea, terrain: Terrain) -> None:
    """What holds for good in a uniform current over a flat seabed."""
    nodes["water_v"], nodes["density_ratio"] = sea.record["current"][0], 1.0
    nodes["floor_normal"], nodes["floor_offset_m"] = (0.0, 0.0, 1.0), terrain.lowest_m


def sample(nodes: Records, sea: Sea, terrain: Terrain, time_s: float, step_s: float) -> None:
    """For the step that ends at `time_s`, at the places that the nodes are heading for."""
    if sea.varies:
        sea.seek(time_s)
        _sample_sea(nodes, sea.record, time_s, step_s)
    if not terrain.is_flat:
        points = nodes["x"].copy()
        points[:, 2], normals = terrain.under(points)
        if step_s == 0:  # the static shape leaves friction out, so each node gets a level shelf instead of sliding off
            points[:, 2] += nodes["radius_m"] * (1 / normals[:, 2] - 1)
            normals[:] = (0.0, 0.0, 1.0)
        nodes["floor_normal"], nodes["floor_offset_m"] = normals, (normals * points).sum(axis=1)


@kernel
def _sample_sea(nodes: Records, sea: Record, time_s: float, step_s: float) -> None:
    for i in range(len(nodes)):
        node = nodes[i]
        point, along = (
            add_scaled(load(node.x, 0), step_s, load(node.v, 0)),
            load(nodes[min(i, len(nodes) - 2)].along, 0),
        )
        velocity, rate = flow_at(sea, point, time_s)
        across = add_scaled(rate, -dot(rate, along), along)
        store(node.water_v, 0, velocity)
        store(node.water_push, 0, add_scaled(scale(node.lumped[WATER_MASS], rate), node.lumped[ADDED_MASS], across))
        node.surface_z = surface_near(sea, point, node.lumped[SPAN], time_s)
        node.density_ratio = density_ratio_at(sea, point[2])
