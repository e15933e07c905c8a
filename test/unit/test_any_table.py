"""However a table is typed, it reads as the clean one does, or the refusal names the column and the cause."""

import re
from random import Random

import pytest
from pytest import approx

from any_table import KINDS, typed
from rov_sim import ScenarioError


@pytest.mark.parametrize("name", KINDS)
def test_units_places_orders_extra_columns_and_separators_change_nothing(tmp_path, name):
    kind, path = KINDS[name], tmp_path / "table.csv"
    for seed in range(40):
        path.write_text(text := typed(kind, Random(seed))[0], "utf-8")
        assert kind.read(path) == approx(kind.expected, rel=1e-5, abs=1e-3), text


@pytest.mark.parametrize("name", KINDS)
def test_a_unit_that_is_unknown_or_of_another_quantity_is_refused_with_its_column(tmp_path, name):
    kind, path = KINDS[name], tmp_path / "table.csv"
    for seed in range(20):
        unit = ("blips", "volts")[seed % 2]
        text, spoiled = typed(kind, Random(seed), unit)
        path.write_text(text, "utf-8")
        with pytest.raises(ScenarioError) as refusal:
            print(text, kind.read(path))
        assert re.search(f"(?i)'{spoiled}[^']*{unit}", str(refusal.value)), text
        assert "unit" in str(refusal.value).removeprefix(str(path)), text
