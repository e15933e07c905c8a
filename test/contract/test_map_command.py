import subprocess

from builders import scenario
from rov_sim.catalog import load_scenario
from rov_sim.engine.graph import WRITER_OF
from rov_sim.engine.runner import Runner
from rov_sim_messages.inputs import Inputs, JoySample
from rov_sim_messages.signals import PilotDemand
from virtual_joysticks import virtual_joysticks


def test_an_unknown_stick_is_mapped_by_moving_it_and_then_flies(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 1}
    with virtual_joysticks("map", "-o", tmp_path / "mine.yaml", **pipes) as mapping:

        def answer(prompt, control=None, value=1):
            assert prompt in next(line for line in mapping.stdout if line.endswith((":\n", "another\n")))
            if control is None:
                print(file=mapping.stdin)
            else:
                mapping.order(f"{control} {value}")
                mapping.order(f"{control} 0")

        mapping.order("plug Acme: Wobbler #2")
        answer("AHEAD", "axis 0 3", 32767)
        answer("SIDEWAYS", "axis 0 3", 32767)
        answer("cannot be used", "axis 0 0", -32768)
        answer("TURN LEFT", "button 0 4")
        answer("TURN RIGHT", "button 0 5")
        answer("UP", "hat 0")
        answer("CAMERA UP")
        answer("GRIPPER")
        answer("AUTO HEADING", "button 0 9")
        for _ in range(6):
            answer("Press")
        assert "Wrote" in mapping.stdout.read()
        assert mapping.wait() == 0
    world = load_scenario(scenario("work-class") | {"joysticks": [tmp_path / "mine.yaml"]})
    teleop = Runner(world, 0, [WRITER_OF[PilotDemand]])
    for axes, held in [((0,) * 6, ()), ((1, 0, 0, -1, 0, 1), (5, 9))]:
        sample = JoySample("joy", axes, tuple(int(index in held) for index in range(12)), "Acme: Wobbler #2")
        teleop.step(Inputs(joy=(sample,)))
    demand = teleop.signals[PilotDemand]
    assert (demand.axes.tolist(), demand.toggles[0]) == ([0.5, 0.5, 0.5, 0, 0, -0.5], 1)
