"""Saving and restoring follow from the declaration of a state."""

import math

import numpy as np
import pytest

from rov_sim_core.arrays import Array, Row, Rows
from rov_sim_core.records import KEPT, KEPT_INT, Cell, Growing, Record, cell, new_row, restore, save

ROTOR = np.dtype([("speed", KEPT, 2), ("turns", KEPT_INT), ("diameter_m", float)])


class Lamp(Record):
    on: Cell


class Craft(Record):
    position: Array
    rotors: Rows
    spare: Row
    lamps: dict[str, Lamp]
    paths: Growing
    step_s: float


def craft():
    return Craft(
        position=np.zeros(3),
        rotors=np.zeros(2, ROTOR),
        spare=new_row(ROTOR),
        lamps={"bow": Lamp(on=cell(False))},
        paths=Growing(),
        step_s=0.02,
        undeclared=np.zeros(1),
    )


def flown():
    state = craft()
    state.position[:] = 1, 2, 3
    state.rotors[1] = (4, 5), 6, 0.1
    state.spare["turns"] = 7
    state.lamps["bow"].on[()] = True
    state.paths["home"] = np.array([8.0, 9.0])
    return state


SAVED = {
    "position": [1, 2, 3],
    "rotors/speed": [[0, 0], [4, 5]],
    "rotors/turns": [0, 6],
    "spare/speed": [0, 0],
    "spare/turns": 7,
    "lamps/bow/on": 1,
    "paths/home": [8, 9],
}


def as_lists(saved):
    return {name: values.tolist() for name, values in saved.items()}


def test_what_is_saved_is_a_copy_of_the_declared_arrays_and_the_kept_fields():
    saved = save(state := flown())
    state.position[0] = state.paths["home"][0] = -1
    assert as_lists(saved) == SAVED


def test_a_restore_writes_in_place_and_leaves_parameters_alone():
    state = craft()
    position = state.position
    state.rotors["diameter_m"] = 0.3
    state.paths["away"] = np.zeros(5)
    restore(state, save(flown()))
    assert as_lists(save(state)) == SAVED
    assert state.position is position
    assert state.rotors["diameter_m"].tolist() == [0.3, 0.3]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("position", [1]),
        ("position", 1),
        ("spare/turns", math.nan),
        ("spare/turns", 0.5),
        ("spare/turns", 1e30),
        ("lamps/bow/on", 2),
    ],
)
def test_numbers_that_do_not_fit_are_refused(name, values):
    with pytest.raises(ValueError, match=name):
        restore(craft(), save(flown()) | {name: np.array(values, float)})
