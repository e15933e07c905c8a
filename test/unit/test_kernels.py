"""What Python may give a kernel, and what it gets back."""

import ast
import math

import numpy as np
import pytest
from pytest import approx

from builders import ROOT, hull, scenario
from rov_sim.catalog import load_scenario
from rov_sim_core.arrays import Array
from rov_sim_core.kernels import kernel
from rov_sim_core.patch_drag import FACES, patch_drag
from rov_sim_files.sea_state import Sea
from rov_sim_geometry.solids.panel_method import added_mass
from rov_sim_geometry.solids.projection import windings

CORNERS = np.array([[0, 0, 0], [6, 0, 0], [0, 6, 0], [0, 0, 6]])
TETRAHEDRON = CORNERS[[[0, 2, 1], [0, 1, 3], [1, 2, 3], [0, 3, 2]]]


@kernel
def _describe(values: Array, factor: float) -> tuple[int, bool, tuple[float, float]]:
    total = 0.0
    for i in range(len(values)):
        total += values[i]
    return len(values), total > 0, (total, factor * total)


@kernel
def _with_an_array_of_its_own(count: int) -> float:
    return np.ones(count).sum()


def test_a_result_has_the_types_of_its_annotation():
    result = _describe(np.array([1.0, 2.5]), 2.0)
    assert result == (2, True, (3.5, 7.0))
    assert [type(part) for part in result] == [int, bool, tuple]


def test_an_empty_array_and_a_whole_number_for_a_float_are_taken():
    assert _describe(np.zeros(0), 2.0) == (0, False, (0.0, 0.0))
    assert _describe(np.array([1.5]), 3) == (1, True, (1.5, 4.5))


def test_a_strided_view_is_refused_and_not_misread():
    with pytest.raises(TypeError, match="only contiguous arrays"):
        _describe(np.arange(6.0)[::2], 1.0)


def test_a_kernel_that_makes_an_array_is_told_so():
    with pytest.raises(TypeError, match=r"_with_an_array_of_its_own needs numba.*Does it make an array"):
        _with_an_array_of_its_own(3)


@pytest.mark.parametrize("given", [lambda values: values, np.asfortranarray], ids=["whole numbers", "by columns"])
def test_the_functions_that_wrap_kernels_take_any_array(given):
    points, solid = np.array([[1, 1, 1], [5, 5, 5], [1, 2, -3]]), TETRAHEDRON.astype(float)
    sea = Sea(load_scenario(scenario(hull(), ocean={"current_m_s": [0.5, 0, 0]})).ocean)
    areas_m2 = np.ones((3, FACES.max() + 1))
    assert windings(given(points), given(TETRAHEDRON)).tolist() == [1, 0, 0]
    assert sea.velocities(given(points - 9), 0).tolist() == [[0.5, 0, 0]] * 3
    assert sea.surface_m(given(points), 0).tolist() == [0] * 3
    assert patch_drag(given(areas_m2), given(points), 1000) == approx(patch_drag(areas_m2, 1.0 * points, 1000.0))
    assert added_mass(given(TETRAHEDRON), 1000, math.sqrt) == approx(added_mass(solid, 1000.0, math.sqrt))


def test_the_functions_that_wrap_kernels_take_no_points():
    sea, nowhere = Sea(load_scenario(scenario(hull())).ocean), np.zeros((0, 3))
    assert sea.velocities(nowhere, 0).shape == patch_drag(np.zeros((0, 1)), nowhere, 1000).shape == (0, 3)
    assert sea.surface_m(nowhere, 0).shape == windings(nowhere, TETRAHEDRON).shape == (0,)


def names_used_in(path):
    """What it imports, and each `name.attribute`."""
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            yield f"{node.value.id}.{node.attr}"


def test_only_the_public_parts_of_numba_are_used():
    import numba

    names = [name.split(".") for path in (ROOT / "src").rglob("*.py") for name in names_used_in(path)]
    parts = {name[1] for name in names if name[0] == "numba" and name[1:]}
    assert "extending" in parts
    assert parts <= {"types", "extending", *numba.__all__}


def test_numba_still_has_what_the_link_between_kernels_rests_on():
    import numba
    from numba.extending import intrinsic

    seen = {}

    @intrinsic
    def look(typing):
        def emit(context, builder, signature, values):
            seen["call_internal"] = hasattr(context, "call_internal")

        return numba.types.void(), emit

    jitted = numba.njit(lambda values: (look(), values)[1])
    jitted(np.zeros(1))
    compiled = jitted.overloads[jitted.signatures[0]]
    assembly = jitted.inspect_llvm(jitted.signatures[0])
    assert seen == {"call_internal": True}
    assert compiled.fndesc.mangled_name in assembly
    assert "NRT_incref" in assembly
