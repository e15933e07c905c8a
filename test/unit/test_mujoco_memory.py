"""Kernels read MuJoCo's structures at fixed offsets. If these fail, `plant/mujoco_memory.py` needs new ones."""

import mujoco
import numpy as np
import pytest

import rov_sim
from rov_sim.engine.graph import WRITER_OF
from rov_sim_dynamics.plant.mujoco_memory import CONTACT, DATA, Multibody
from rov_sim_messages.signals import PlantState

SCENE = """
<mujoco>
  <worldbody>
    <geom type="plane" size="9 9 1"/>
    <body pos="0 0 0.09"><freejoint/><geom type="box" size="0.1 0.1 0.1"/></body>
    <body name="door" pos="0 3 1">
      <joint range="10 20" frictionloss="1"/><joint axis="1 0 0" frictionloss="1"/><geom size="0.1"/>
    </body>
    <body name="bob" pos="0 6 1"><freejoint/><geom size="0.1"/></body>
    <body pos="3 0 0.09"><freejoint/><geom size="0.1"/></body>
    <body pos="6 0 0.09"><freejoint/><geom size="0.1"/></body>
  </worldbody>
  <equality><connect body1="bob" anchor="0 0 1"/></equality>
</mujoco>
"""
COUNTS = {"nl": 1, "nf": 2, "ne": 3, "nisland": 5, "ncon": 6, "nefc": 30}
"""All differ, so that none can pass for another."""
POINTERS = sorted(set(DATA.names) - {*COUNTS, "warning", "contact"})


@pytest.fixture(scope="module")
def scene():
    model = mujoco.MjModel.from_xml_string(SCENE)
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    return data, Multibody(model, data).header


@pytest.mark.parametrize("name", COUNTS)
def test_the_offset_of_a_count_in_mjdata_is_that_of_the_installed_mujoco(scene, name):
    data, header = scene
    assert header[name] == getattr(data, name) == COUNTS[name]


@pytest.mark.parametrize("name", POINTERS)
def test_the_offset_of_a_pointer_in_mjdata_is_that_of_the_installed_mujoco(scene, name):
    data, header = scene
    assert header[name] == getattr(data, name).ctypes.data


def test_the_offset_of_the_warnings_in_mjdata_is_that_of_the_installed_mujoco(scene):
    data, header = scene
    for index, warning in enumerate(data.warning):
        warning.number = 100 + index
    assert header["warning"][:, 1].tolist() == [100 + index for index in range(len(data.warning))]


@pytest.mark.parametrize("name", CONTACT.names)
def test_the_offset_and_type_of_a_field_in_mjcontact_are_those_of_the_installed_mujoco(scene, name):
    data, header = scene
    theirs, (kind, offset) = getattr(data.contact, name), CONTACT.fields[name]
    assert theirs.ctypes.data - header["contact"] == offset
    assert (theirs.strides[0], theirs.dtype) == (CONTACT.itemsize, np.dtype(kind).base)


def test_mujoco_spends_no_time_on_timing_itself():
    with rov_sim.make("wellhead") as sim:
        sim.step()
        data = sim._runner.components[WRITER_OF[PlantState]]._data
        assert data.timer[mujoco.mjtTimer.mjTIMER_POSITION].number > 0
        assert data.timer[mujoco.mjtTimer.mjTIMER_POSITION].duration == 0
