"""No output replaces its own input, even with --force."""

import shutil

import pytest

from builders import ROOT
from commands import rov_sim

CASES = {
    "tether cable.yaml --motion m.csv -o m.csv": "m.csv",
    "tether cable.yaml --motion link.csv -o m.csv": "m.csv",
    "tether cable.yaml --motion m.csv -o bag/../m.csv": "m.csv",
    "identify bag --vehicle rov.yaml -o rov.yaml": "rov.yaml",
    "check bag -o bag/metadata.yaml": "bag/metadata.yaml",
    "replay bag --take-over 0.1 --headless --in-process --record bag": "bag/bag_0.mcap",
}


@pytest.mark.parametrize(("command", "kept"), CASES.items())
def test_an_output_that_is_an_input_is_refused(tmp_path, command, kept):
    shutil.copy(ROOT / "examples/cable.yaml", tmp_path)
    shutil.copy(ROOT / "src/rov_sim/data/vehicle/work-class.yaml", tmp_path / "rov.yaml")
    shutil.copytree(ROOT / "test/samples/v1/bag", tmp_path / "bag")
    (tmp_path / "m.csv").write_text("time_s,x_m,y_m,z_m\n0,0,0,0\n1,0,0,0\n")
    (tmp_path / "link.csv").symlink_to("m.csv")
    before = (tmp_path / kept).read_bytes()
    done = rov_sim(*command.split(), "--force", cwd=tmp_path)
    assert done.returncode == 2
    assert "not even --force" in done.stderr or "is being taken over" in done.stderr, done.stderr
    assert (tmp_path / kept).read_bytes() == before
