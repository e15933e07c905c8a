"""Nothing stays in shared memory after a kill."""

import mmap
import signal
from pathlib import Path

import pytest

from commands import session
from rov_sim_ros import shared_memory

pytestmark = pytest.mark.xdist_group("sessions")


@pytest.mark.ros
def test_what_a_killed_node_had_in_shared_memory_goes_with_its_session(tmp_path):
    with session(tmp_path, "run", "open-sea", "--headless", "--pilot", "idle", env={"ROS_DOMAIN_ID": "97"}) as running:
        mapped = {Path(one.path) for child in running.children.values() for one in child.memory_maps()}
        ours = {path for path in mapped if path.parent == shared_memory.FOLDER and "fast" in path.name}
        running.children["hydrodynamics"].send_signal(signal.SIGKILL)
        assert running.finish()[0] == 1
    assert len(ours) > len(running.children)
    ours = {path for path in ours if "port70" not in path.name}  # which another session may have taken by now
    assert not [left for path in ours for left in path.parent.glob(f"*{path.name}*")]


def test_a_sweep_leaves_what_is_in_use_another_domains_ports_and_other_programs_files(tmp_path, monkeypatch):
    monkeypatch.setattr(shared_memory, "FOLDER", tmp_path)
    stale = [
        "fastdds_0123456789abcdef",
        "fastdds_0123456789abcdef_el",
        "fastrtps_port7661",
        "sem.fastdds_port7661_mutex",
    ]
    stale.append("fastdds_port7008")
    kept = ["fastdds_fedcba9876543210", "fastdds_port7411", "fastdds_notes.txt"]
    for name in stale + kept:
        (tmp_path / name).write_bytes(bytes(8))
    with (tmp_path / kept[0]).open("r+b") as file, mmap.mmap(file.fileno(), 8):
        shared_memory.sweep(1)
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted(kept)
