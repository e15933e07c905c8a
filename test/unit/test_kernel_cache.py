"""Compiled kernels are kept between runs, and are never stale."""

import os
import shutil
import subprocess
import sys

import pytest

import rov_sim

pytestmark = pytest.mark.xdist_group("kernel cache")

FILES = {
    "__init__.py": "",
    "base.py": "UNIT = 1.0\n",
    "constants.py": (
        "import numpy as np\nfrom rov_sim_trial.base import UNIT\n"
        "GAIN = 2 * UNIT\nOFFSET = 100.0\nTABLE = np.array([10.0, 20.0])\n"
    ),
    "inner.py": (
        "from rov_sim_core.kernels import kernel\nfrom rov_sim_trial.constants import GAIN\n"
        "@kernel\ndef scaled(x):\n    return GAIN * x\n"
    ),
    "outer.py": (
        "from rov_sim_core.kernels import kernel\nfrom rov_sim_trial import constants\n"
        "from rov_sim_trial.constants import TABLE\nfrom rov_sim_trial.inner import scaled\n"
        "@kernel\ndef total(x) -> float:\n    return scaled(x) + constants.OFFSET + TABLE[1]\n"
    ),
}
PROGRAM = "import sys; from rov_sim_trial.outer import total; print(total(1.0), 'numba' not in sys.modules)"


def start(folder, cache):
    environment = os.environ | {"XDG_CACHE_HOME": str(cache)}
    return subprocess.run(
        [sys.executable, "-B", "-c", PROGRAM], cwd=folder, env=environment, capture_output=True, text=True, check=True
    )


def run(folder, cache=None):
    """The kernel's result, and whether that needed no numba."""
    result, without_numba = start(folder, cache or folder / "cache").stdout.split()
    return float(result), without_numba == "True"


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kernels")
    (folder / "rov_sim_trial").mkdir()
    for name, text in FILES.items():
        (folder / "rov_sim_trial" / name).write_text(text)
    assert run(folder) == (122.0, False)
    return folder


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        ("constants.py", "GAIN =", "UNUSED = 5\nGAIN =", (122.0, True)),
        ("base.py", "1.0", "3.0", (126.0, False)),
        ("constants.py", "100.0", "200.0", (222.0, False)),
        ("constants.py", "20.0", "30.0", (132.0, False)),
        ("inner.py", "GAIN * x", "GAIN + x", (123.0, False)),
    ],
)
def test_a_kernel_is_compiled_again_only_when_something_that_it_uses_has_changed(compiled, name, old, new, expected):
    path = compiled / "rov_sim_trial" / name
    path.write_text(FILES[name].replace(old, new))
    try:
        assert run(compiled) == expected
    finally:
        path.write_text(FILES[name])


def test_a_damaged_entry_is_made_again(compiled, tmp_path):
    cache = shutil.copytree(compiled / "cache", tmp_path / "cache")
    for entry in cache.glob("rov-sim/kernels/total-*"):
        entry.write_bytes(entry.read_bytes()[:-100] + bytes(100))
    assert run(compiled, cache) == (122.0, False)
    assert run(compiled, cache) == (122.0, True)


def test_with_nowhere_to_keep_a_kernel_it_runs_and_says_so(compiled, tmp_path):
    (tmp_path / "a file").touch()
    done = start(compiled, tmp_path / "a file")
    assert done.stdout.split()[0] == "122.0"
    assert "Set XDG_CACHE_HOME" in done.stderr


def test_a_second_start_of_a_simulation_never_imports_numba():
    rov_sim.make("wellhead").step()
    program = "import sys, rov_sim; rov_sim.make('wellhead').step(); print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["False"]
