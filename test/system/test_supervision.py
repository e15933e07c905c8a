"""Things die. The session says what, and leaves no process and a whole bag."""

import re
import signal

import pytest

from bags import read_bag
from builders import EXAMPLES
from commands import result_of, rov_sim, session, wait_for

pytestmark = [pytest.mark.ros, pytest.mark.xdist_group("sessions")]
RUN = ("run", "--headless", "--pilot", "idle", "--record", "bag")


def under_way(folder):
    wait_for(lambda: sum(path.stat().st_size for path in folder.glob("bag/*.mcap")) > 60_000, "some recording")


@pytest.mark.parametrize(
    ("node", "fault", "message"),
    [
        ("tether", signal.SIGKILL, "The tether node was killed by SIGKILL."),
        ("conductor", signal.SIGKILL, "The conductor node was killed by SIGKILL."),
        ("arm_servo", signal.SIGSTOP, "arm_servo stalled at"),
    ],
)
def test_a_dead_or_stalled_node_is_named(tmp_path, node, fault, message):
    with session(tmp_path, *RUN) as running:
        under_way(tmp_path)
        running.children[node].send_signal(fault)
        status, result = running.finish()
    assert status == 1
    assert message in result["error"]
    assert len(read_bag(tmp_path / "bag")["/clock"]) > 10


def test_the_launchers_own_death_leaves_no_orphan(tmp_path):
    with session(tmp_path, *RUN) as running:
        under_way(tmp_path)
        running.finish(signal.SIGKILL)
    assert read_bag(tmp_path / "bag")["/session/summary"]
    assert result_of("replay", tmp_path / "bag", "--verify")["identical"]


def test_a_frozen_or_dead_observer_holds_nothing_up_and_the_recorder_catches_up(tmp_path):
    with session(tmp_path, *RUN, "--duration", 6) as running:
        under_way(tmp_path)
        running.children["markers"].kill()
        running.children["recorder"].suspend()
        plant = running.children["hydrodynamics"]
        used_s = sum(plant.cpu_times()[:2])
        wait_for(lambda: sum(plant.cpu_times()[:2]) > used_s + 0.15, "the physics to go on")
        running.children["recorder"].resume()
        status, _ = running.finish()
    assert status == 0
    assert "The markers" in running.log
    assert len(read_bag(tmp_path / "bag")["/rov/ground_truth/odom"]) == 301


def test_a_start_inside_a_structure_is_bad_input_for_the_nodes_too(tmp_path):
    text = (EXAMPLES / "scenario.yaml").read_text().replace("vehicle.yaml", "rexrov")
    (tmp_path / "s.yaml").write_text(
        text + "site: {structures: [{name: leg, position_m: [10, 0, 25], box_m: [1, 1, 1]}]}\n"
    )
    done = rov_sim("run", "s.yaml", "--headless", cwd=tmp_path)
    assert done.returncode == 2
    assert re.search(r"s\.yaml:(12|16): vehicles\[0\].* inside leg", done.stderr)  # the hull, or its tether
