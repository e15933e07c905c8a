"""The sea and the seabed at each node."""

from rov_sim_core.arrays import Records, alone
from rov_sim_core.kernels import kernel
from rov_sim_core.sea import density_ratio_at, flow_at, surface_near
from rov_sim_core.terrain import Terrain
from rov_sim_core.vectors import add_scaled, dot, load, scale, store, subtract
from rov_sim_files.sea_state import Sea
from rov_sim_tether.records import ADDED_MASS, SPAN, WATER_MASS


def in_still_sea(nodes: Records, sea: Sea, terrain: Terrain) -> None:
    """What holds for good in a uniform current over a flat seabed."""
    nodes["water_v"], nodes["water_push"], nodes["density_ratio"] = sea.record["current"][0], 0.0, 1.0
    nodes["floor_normal"], nodes["floor_offset_m"] = (0.0, 0.0, 1.0), terrain.lowest_m


def sample(nodes: Records, sea: Sea, terrain: Terrain, time_s: float, step_s: float) -> None:
    """For the step that ends at `time_s`, at the places that the nodes are heading for."""
    if sea.varies:
        sea.seek(time_s)
        _sample_sea(nodes, alone(sea.record), time_s, step_s)
    if not terrain.is_flat:
        planes = terrain.nearest_plane if step_s else terrain.plane_under  # a line is laid over the relief
        nodes["floor_normal"], nodes["floor_offset_m"] = planes(nodes["x"])


@kernel
def _sample_sea(nodes: Records, seas: Records, time_s: float, step_s: float) -> None:
    """The flow is worked out a dozen times along the shortest wave, and interpolated between."""
    sea = seas[0]
    last, spacing_m = len(nodes) - 1, 0.5 / sea.wavenumber[sea.waves - 1] if sea.waves else 0.0
    known, since_m = 0, 0.0
    for i in range(last + 1):
        node = nodes[i]
        point = add_scaled(load(node.x, 0), step_s, load(node.v, 0))
        node.surface_z = surface_near(sea, point, node.lumped[SPAN], time_s)
        node.density_ratio = density_ratio_at(sea, point[2])
        since_m += node.rest_m
        if i in (0, last) or since_m > spacing_m or node.parted or nodes[i - 1].parted:
            velocity, rate = flow_at(sea, point, time_s)
            for j in range(min(known + 1, i), i + 1):
                back, behind = (i - j) / max(i - known, 1), nodes[known]
                store(nodes[j].water_v, 0, add_scaled(velocity, back, subtract(load(behind.water_v, 0), velocity)))
                store(nodes[j].water_push, 0, add_scaled(rate, back, subtract(load(behind.water_push, 0), rate)))
            known, since_m = i, node.rest_m
    for i in range(last + 1):  # from the water's acceleration to its push
        node, along = nodes[i], load(nodes[min(i, last - 1)].along, 0)
        rate = load(node.water_push, 0)
        across = add_scaled(rate, -dot(rate, along), along)
        store(node.water_push, 0, add_scaled(scale(node.lumped[WATER_MASS], rate), node.lumped[ADDED_MASS], across))
