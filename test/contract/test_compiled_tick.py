"""The tick as one compiled call: its failures, its threads, and that all its state is declared."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import rov_sim
from builders import fly
from rov_sim.engine.graph import WRITER_OF
from rov_sim_core.errors import DivergenceError
from rov_sim_messages.signals import PlantState

AHEAD = [0.4, 0.1, -0.3, 0, 0, 0.2]


def digest_after(sim, duration_s):
    fly(sim, duration_s, pilot=AHEAD)
    return sim.snapshot().state_digest


def test_a_fatal_error_in_mujoco_is_a_divergence_with_its_cause_and_a_reset_mends_it():
    sim = rov_sim.make("wellhead")
    expected = digest_after(sim, 0.2)
    for _ in range(2):
        data = sim._runner.components[WRITER_OF[PlantState]]._data
        data.pstack = data.narena - 64  # so that its next request for memory fails
        with pytest.raises(DivergenceError, match=r"hydrodynamics diverged at 0\.220 s.*solver failed.*out of memory"):
            sim.step()
        sim.reset()
        assert digest_after(sim, 0.2) == expected


def test_two_threads_that_step_a_simulation_each_get_the_bits_that_one_thread_does():
    sims = [rov_sim.make("wellhead", seed=seed) for seed in (1, 2)]
    expected = [digest_after(sim, 4) for sim in sims]
    for sim in sims:
        sim.reset()
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(digest_after, sims, [4, 4])) == expected


def test_another_thread_runs_during_a_tick():
    """Python is told never to take the GIL from a thread, so the other can run only if the tick lets go of it."""
    tick, go, ran = rov_sim.make("wellhead")._runner._compiled, threading.Event(), []
    other, usual_s = threading.Thread(target=lambda: ran.append(go.wait())), sys.getswitchinterval()
    tick.run()
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        ran_meanwhile = any(tick.run() is not None and ran for _ in range(2000))
    finally:
        sys.setswitchinterval(usual_s)
        other.join()
    assert ran_meanwhile


SEA_CHANGE = {"type": "current", "current_m_s": [0.2, -0.3, 0], "at_s": 0.3}
WEAK = {"type": "thruster_weak", "target": "aft_port", "at_s": 0.1, "for_s": 1.2}
DIVES = {
    "pool": [
        {"type": "thruster_stuck", "target": "front_starboard", "at_s": 0.3, "for_s": 1},
        {"type": "sensor_frozen", "target": "pressure", "at_s": 0.5},
        {"type": "command_delay", "delay_s": 0.2, "at_s": 0.2},
    ],
    "open-sea": [SEA_CHANGE, {"type": "buoyancy_lost", "at_s": 0.4}, {"type": "blackout", "at_s": 1.4, "for_s": 0.3}],
    "wellhead": [
        WEAK,
        {"type": "joint_creeping", "target": "left_boom", "at_s": 0.2},
        {"type": "sensor_drift", "target": "dvl", "at_s": 0.4},
        {"type": "tether_parted", "at_s": 1.5},
    ],
    "tms-docking": [SEA_CHANGE, WEAK, {"type": "winch_jam", "at_s": 1.0, "for_s": 0.5}],
    "remus-100": [SEA_CHANGE, {"type": "sensor_dropout", "target": "dvl", "at_s": 0.6, "for_s": 0.5}],
}
WORLDS = {"remus-100": {"vehicles": [{"model": "remus-100", "velocity_m_s": [1.5, 0, 0], "autopilots": ["depth"]}]}}


def command_at(tick, seen, has_winch):
    keys = {"pilot": AHEAD} if tick % 50 < 35 else {}
    if has_winch:
        keys["winch_m_s"] = 0.3
    if tick == 5 and seen.joints:
        keys["joints"] = {name: angle + 0.3 for name, angle in list(seen.joints.items())[:3]}
    return rov_sim.Command(**keys)


@pytest.mark.parametrize("name", DIVES)
def test_a_simulation_that_has_never_run_carries_on_from_a_snapshot_bit_for_bit(name):
    """This fails if a number that lasts from one tick to the next is not declared as state."""
    world = WORLDS.get(name, name)
    sim, snapshots, commands = rov_sim.make(world, seed=3), [], []
    for fault in DIVES[name]:
        sim.set_fault(**fault)
    for tick in range(round(2.4 / sim.step_s)):
        snapshots.append(sim.snapshot())
        commands.append(command_at(tick, sim.observe(), name in ("wellhead", "tms-docking")))
        sim.step(commands[-1])
    for share in (0.01, 0.3, 0.53, 0.72):
        start, fresh = round(share * len(commands)), rov_sim.make(world, seed=8)
        fresh.restore(snapshots[start])
        for command in commands[start:]:
            fresh.step(command)
        assert fresh.snapshot().state_digest == sim.snapshot().state_digest, f"from tick {start}"
