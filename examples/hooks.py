"""A force model and a sensor of your own. The same file serves both runners:

rov-sim run pool --hooks examples/hooks.py
rov_sim.make("pool", hooks="examples/hooks.py")
"""

import numpy as np

import rov_sim


def leak(seen: rov_sim.Observation) -> list[float]:
    """Water gets in at 20 g a second, up to 1 kg. Its weight is turned into the body's axes."""
    weight_n = 9.81 * min(0.02 * seen.time_s, 1.0)
    return [*([0, 0, -weight_n] @ seen.dynamics.rotation), 0, 0, 0]


def temperature(seen: rov_sim.Observation, random: np.random.Generator) -> float:
    """In degrees Celsius: half a degree colder with each metre down."""
    return 18 + 0.5 * seen.truth.position_m[2] + random.normal(0, 0.02)


HOOKS = [rov_sim.ForceModel(leak), rov_sim.SensorModel("temperature", temperature, rate_hz=2)]
