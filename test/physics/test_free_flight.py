"""A hull that is near nothing is moved without MuJoCo. Either way gives the same track."""

import numpy as np
import pytest
from pytest import approx

import rov_sim
from builders import hull, scenario
from rov_sim.engine.graph import WRITER_OF
from rov_sim_dynamics.plant import hydrodynamics
from rov_sim_dynamics.plant.declaration import Parameters
from rov_sim_messages.signals import PlantState

BOX = hull(
    size_m=[0.5, 0.4, 0.3],
    center_of_gravity_m=[0.01, 0, -0.02],
    added_mass=[5, 7, 9, 0.1, 0.2, 0.3],
    quadratic_drag=[20, 30, 40, 1, 1, 1],
)
WALL = {"structures": [{"name": "wall", "position_m": [1.2, 0, 5], "box_m": [0.2, 20, 10], "rpy_deg": [0, 0, 20]}]}
EAST_M, NORTH_M = np.meshgrid(np.linspace(-5, 5, 41), np.linspace(-5, 5, 41))
RELIEF = {"extent_m": 10, "z_m": (-10 + 0.3 * EAST_M + 0.1 * np.sin(2 * NORTH_M)).tolist()}
"""The hull starts below its highest point."""
APPROACHES = {
    "seabed": ({"ocean": {"depth_m": 10}, "position_m": [0, 0, -9]}, [0, 0, -1]),
    "wall": ({"ocean": {"depth_m": 10}, "site": WALL, "position_m": [0, 0, -5]}, [1, 0, 0]),
    "relief": ({"ocean": {"seabed": RELIEF}, "position_m": [0, 0, -9]}, [0, 0, -1]),
}


def there_and_back(place, way):
    """For each tick: the pose and the twist, whether it touched, and whether MuJoCo moved it."""
    sim = rov_sim.make(scenario(BOX, angular_velocity_rad_s=[0.2, -0.1, 0.4], **place))
    data = sim._runner.components[WRITER_OF[PlantState]]._data
    motion, touching, by_mujoco = [], [], []
    for tick in range(250):
        force_n = sim.observe().dynamics.rotation.T @ way * (25 if tick < 110 else -25)
        time_before_s = data.time
        sim.step(rov_sim.Command(external_wrench=[*force_n, 0, 0, 0]))
        plant = sim._runner.signals[PlantState]
        motion.append([*plant.pose[0], *plant.twist[0]])
        touching.append(len(plant.contacts) > 0)
        by_mujoco.append(data.time > time_before_s)
    return np.array(motion), np.array(touching), np.array(by_mujoco)


@pytest.mark.parametrize("name", APPROACHES)
def test_a_hull_that_touches_and_leaves_has_the_track_that_mujoco_alone_gives(name, monkeypatch):
    motion, touching, by_mujoco = there_and_back(*APPROACHES[name])
    assert touching.any()
    assert by_mujoco[touching].all()
    assert not by_mujoco[:10].any()
    assert not by_mujoco[-10:].any()

    monkeypatch.setattr(hydrodynamics, "Parameters", lambda **keys: Parameters(**keys | {"may_fly_free": False}))
    expected, expected_touching, by_mujoco = there_and_back(*APPROACHES[name])
    assert by_mujoco.all()
    assert touching.tolist() == expected_touching.tolist()
    assert motion == approx(expected, abs=1e-6)
