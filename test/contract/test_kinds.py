"""Each kind of instrument, fault and objective is whole. A failure says what a new one still needs."""

import ast
import inspect
from typing import get_args

import pytest

from builders import ROOT
from rov_sim.planning.declaration import option
from rov_sim_files.fault import SHOWN_AS, Fault
from rov_sim_files.faults.kinds import KINDS as FAULTS
from rov_sim_sensors.kinds import COMMON_FIELDS, KINDS
from rov_sim_training.objectives.kinds import Objectives


def type_of(kind):
    return get_args(kind.model_fields["type"].annotation)[0]


def first_cells_in(page):
    lines = (ROOT / "docs" / page).read_text(encoding="utf-8").splitlines()
    return " ".join(line.split("|")[1] for line in lines if line.startswith("|"))


@pytest.mark.parametrize("kind", KINDS, ids=type_of)
def test_an_instrument_reads_only_what_it_declares_and_is_in_the_manual(kind):
    nodes = ast.walk(ast.parse(inspect.getsource(inspect.getmodule(kind))))
    read = {node.attr for node in nodes if isinstance(node, ast.Attribute) and ast.unparse(node.value) == "instrument"}
    assert read
    assert read <= {*kind.PARAMETERS, *(field[0] for field in COMMON_FIELDS)}, "add them to its PARAMETERS"
    for name in kind.PARAMETERS:
        assert name in kind.model_fields or hasattr(kind, name), "PARAMETERS lists only its keys and properties"
    assert f"`{type_of(kind)}`" in first_cells_in("sensors.md"), "give it a row in docs/sensors.md"


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_has_keys_and_words_for_its_settings_and_is_in_the_manual(name):
    settings = set(FAULTS[name].settings)
    assert settings <= set(Fault.model_fields), "add them to Fault, in rov_sim_files/fault.py"
    assert settings <= {*SHOWN_AS, "position_m"}, "add them to SHOWN_AS, in rov_sim_files/fault.py"
    assert f"`{name}`" in first_cells_in("instructing.md"), "give it a row in docs/instructing.md"


@pytest.mark.parametrize("kind", get_args(Objectives), ids=type_of)
def test_an_objective_has_every_method_and_is_in_the_manual(kind):
    assert not kind.__abstractmethods__
    assert f"`{type_of(kind)}`" in first_cells_in("exercises.md"), "give it a row in docs/exercises.md"


def test_a_switch_that_could_never_be_turned_off_is_refused():
    with pytest.raises(TypeError, match="no_<name>"):
        option(True, "Beep.")
