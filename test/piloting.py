"""What only the pilot's desk and the topics can say to a simulation."""

from rov_sim_files.joystick import KEYS
from rov_sim_messages.inputs import Controls, Inputs, JoySample


def drive(sim, duration_s, **latched):
    """As `fly`. Buttons are pressed on the first tick alone."""
    track = []
    for tick in range(round(duration_s / sim.step_s)):
        sim._engine.step(Inputs(**{key: value for key, value in latched.items() if key != "controls" or tick == 0}))
        track.append(sim.observe())
    return track


def press(sim, *buttons, for_s=0.02, axes=(0.0,) * 6):
    return drive(sim, for_s, controls=Controls(axes=axes, press=buttons))


def tap(sim, key):
    for held in (None, key, None):
        drive(sim, sim.step_s, joy=(JoySample("keyboard", (), tuple(int(one == held) for one in KEYS)),))
