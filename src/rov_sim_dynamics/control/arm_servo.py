"""The arm servo component. It shapes set points; the stiff PID loops run inside the plant."""

import math

import numpy as np

from rov_sim_core.arrays import Array, Records
from rov_sim_core.kernels import kernel
from rov_sim_dynamics.control.cartesian import CartesianArm
from rov_sim_dynamics.control.trajectories import path_of
from rov_sim_files.scenario import Scenario
from rov_sim_messages.component import Signals_, State
from rov_sim_messages.inputs import Inputs, Trajectory
from rov_sim_messages.signals import JointSetPoints, PilotDemand, PlantState

TIME_TO_TOP_RATE_S = 0.2
_HALT = 1e-300
"""A stick that takes its joint over, and asks for no motion."""

_SERVO = np.dtype(
    [(name, float) for name in ("lower", "upper", "stow", "max_rate", "leash", "position", "rate", "goal", "goal_rate")]
)
_STATE = ("position", "rate", "goal", "goal_rate")


class ArmServo:
    """Moves each set point towards its goal within the joint's range, rate and acceleration.

    The goal comes from a command or from stowing. A deflected stick takes the joint over. A trajectory sets its own
    accelerations, since a limit for each joint would take the arm off its path.
    A frozen arm stops, and takes no goal. Where a user's node stands in for this one, its set points are
    kept only within range and rate.
    """

    def __init__(self, scenario: Scenario) -> None:
        self._step_s, self._shapes = scenario.step_s, "arm_servo" not in scenario.external
        names = [(vehicle.name, joint) for vehicle in scenario.vehicles for joint in vehicle.model.joints]
        self._index = {name: index for index, name in enumerate(names)}
        self._servos = np.zeros(len(names), _SERVO)
        for servo, joint in zip(self._servos, scenario.joints, strict=True):
            servo["lower"], servo["upper"] = joint.limits
            servo["stow"], servo["max_rate"] = joint.stow, joint.max_rate
            servo["leash"] = 2 * joint.max_effort / joint.gains.kp + joint.max_rate * TIME_TO_TOP_RATE_S
        self._goals, self._goal_rates = self._servos["goal"], self._servos["goal_rate"]
        self._limits = [joint.limits for joint in scenario.joints]
        self._paths: dict[int, Array] = {}  # for each joint on a trajectory: a row of times and one of positions
        self._none_on_path = np.zeros(len(names))
        model = scenario.vehicles[0].model
        self._tool_rates = np.zeros((len(model.arms), 6))
        self._arms = [CartesianArm(model, arm, scenario.step_s) for arm in model.arms]

    def reset(self, seed: int) -> JointSetPoints:
        servos, idle = self._servos, np.zeros(len(self._servos))
        servos["position"] = servos["goal"] = servos["stow"]
        servos["rate"] = servos["goal_rate"] = 0.0
        self._paths, self._tool_rates[:] = {}, 0.0
        self._start = self._advance(idle, idle, idle, servos["stow"].copy(), ())
        return self._start

    def step(self, tick: int, signals: Signals_) -> JointSetPoints:
        if not self._index:
            return self._start
        pilot: PilotDemand = signals[PilotDemand]
        now_s, warnings = tick * self._step_s, list[str]()
        inputs: Inputs = signals[Inputs]
        for trajectory in inputs.trajectories:
            at_once = trajectory.times_s == (0.0,) and not (inputs.faults or any(pilot.frozen.tolist()))
            self._begin(trajectory, None if at_once else now_s - self._step_s, warnings)
        sticks = self._sticks(pilot, warnings) if self._shapes else np.zeros(len(self._servos))
        stow = pilot.stow if self._shapes else sticks
        if inputs.faults:
            sticks = self._with_faults(sticks.copy(), stow, inputs)
        on_path = self._none_on_path.copy() if self._paths else self._none_on_path
        for index, path in list(self._paths.items()):
            goal, before = np.interp([now_s, now_s - self._step_s], *path).tolist()
            self._goals[index], self._goal_rates[index] = goal, (goal - before) / self._step_s
            on_path[index] = path.shape[1] > 1 and not (sticks[index] or stow[index])
            if now_s - self._step_s >= path.item(0, -1) or sticks[index] or stow[index]:
                del self._paths[index]
        return self._advance(sticks, stow, on_path, signals[PlantState].joint_position, tuple(warnings))

    def save(self) -> State:
        paths = {f"path/{index}": path.copy() for index, path in self._paths.items()}
        return State({key: self._servos[key].copy() for key in _STATE} | paths | {"tool": self._tool_rates.copy()})

    def restore(self, state: State) -> None:
        for key in _STATE:
            self._servos[key] = state.physical[key]
        self._tool_rates[:] = state.physical["tool"]
        self._paths = {int(index): path.copy() for index, path in state.under("path/").physical.items()}

    def _sticks(self, pilot: PilotDemand, warnings: list[str]) -> Array:
        """Each joint's stick, with those that Cartesian control and freezing come to."""
        sticks = pilot.joint_rates
        if not (any(pilot.cartesian.tolist() + pilot.frozen.tolist()) or np.count_nonzero(self._tool_rates)):
            return sticks
        sticks, change = sticks.copy(), self._step_s / (1.5 * TIME_TO_TOP_RATE_S)
        for arm, now, asked, frozen in zip(self._arms, self._tool_rates, pilot.tool_rates, pilot.frozen, strict=True):
            if frozen:
                if any(index in self._paths for index in arm.all_joints):
                    warnings.append(f"the {arm.name} arm is frozen, so its trajectory is dropped")
                now[:], sticks[arm.all_joints] = 0.0, _HALT
                continue
            gap = asked - now  # eased as a whole, so that no joint's own limit on acceleration bends the path
            now[:] = asked if np.abs(gap).max() <= change else now + gap * change / np.abs(gap).max()
            if now.any():
                rates = arm.rates(now, self._servos["position"])
                sticks[arm.joints] = np.where(rates, rates, _HALT)
                if not rates.any():
                    warnings.append(f"the {arm.name} arm cannot go further that way")
        return sticks

    def _with_faults(self, sticks: Array, stow: Array, inputs: Inputs) -> Array:
        """A creeping joint obeys, but runs away whenever it is left alone."""
        for fault in inputs.faults_of("joint_creeping"):
            index = self._index[str(fault.vehicle), str(fault.target)]
            servo, rate = self._servos[index], fault.rate_m_s or math.radians(fault.rate)
            coasting = rate**2 * TIME_TO_TOP_RATE_S / servo["max_rate"] + 1e-6
            idle = not (sticks[index] or stow[index] or index in self._paths)
            if idle and abs(servo["goal"] - servo["position"]) <= coasting:
                sticks[index] = rate / servo["max_rate"]
        for fault in inputs.faults_of("joint_frozen"):
            sticks[self._index[str(fault.vehicle), str(fault.target)]] = _HALT
        dark = [fault.vehicle for fault in inputs.faults_of("blackout")]
        sticks[[index for (vehicle, _), index in self._index.items() if vehicle in dark]] = _HALT
        return sticks

    def _begin(self, trajectory: Trajectory, start_s: float | None, warnings: list[str]) -> None:
        """With no `start_s`, its one point is the goal from now on, and needs no path."""
        indices = [self._index[trajectory.vehicle, name] for name in trajectory.joints]
        for name, index, *positions in zip(trajectory.joints, indices, *trajectory.positions, strict=True):
            lower, upper = self._limits[index]
            if positions and not lower - 1e-6 <= min(positions) <= max(positions) <= upper + 1e-6:
                warnings.append(f"{trajectory.vehicle}: {name} is asked to go past its range, and stops at the limit")
        if start_s is not None and indices and trajectory.times_s not in ((), (0.0,)):
            self._follow(trajectory, indices, start_s, warnings)
            return
        for index, *positions in zip(indices, *trajectory.positions, strict=True):
            lower, upper = self._limits[index]
            goal = min(max(positions[0], lower), upper) if positions else self._servos["position"][index]
            if start_s is None:
                self._goals[index], self._goal_rates[index] = goal, 0.0
                self._paths.pop(index, None)
            else:
                self._paths[index] = np.array([[start_s], [goal]])

    def _follow(self, trajectory: Trajectory, indices: list[int], start_s: float, warnings: list[str]) -> None:
        """Puts these joints on one path, which they keep to together."""
        own = self._servos[indices]
        limits = np.array([own["lower"], own["upper"]])
        times, rows, slower = path_of(trajectory, own["position"], own["rate"], limits, own["max_rate"], self._step_s)
        for index, column in zip(indices, rows.T, strict=True):
            self._paths[index] = np.array([times + start_s, column])
        if slower > 1.001:
            warnings.append(f"{trajectory.vehicle}: a trajectory is too fast for a joint, so all of it is slowed")

    def _advance(
        self, sticks: Array, stow: Array, on_path: Array, measured: Array, warnings: tuple[str, ...]
    ) -> JointSetPoints:
        position, rate = np.empty(len(sticks)), np.empty(len(sticks))
        ramp_s = TIME_TO_TOP_RATE_S if self._shapes else self._step_s / 2
        _advance(self._servos, sticks, stow, on_path, measured, self._step_s, ramp_s, position, rate)
        return JointSetPoints(position, rate, warnings=warnings)


@kernel
def _closing_speed(distance: float, acceleration: float, step_s: float) -> float:
    """The fastest rate from which whole steps of braking still stop within `distance`."""
    change = acceleration * step_s
    braking = math.sqrt(2.0 * acceleration * abs(distance) + 0.25 * change * change) - 0.5 * change
    return math.copysign(min(braking, abs(distance) / step_s), distance)


@kernel
def _advance(
    servos: Records,
    sticks: Array,
    stow: Array,
    on_path: Array,
    measured: Array,
    step_s: float,
    ramp_s: float,
    position: Array,
    rate: Array,
) -> None:
    for i in range(len(servos)):
        servo = servos[i]
        acceleration = servo.max_rate / (step_s / 2 if on_path[i] != 0.0 else ramp_s)
        if stow[i] != 0.0:
            servo.goal, servo.goal_rate = servo.stow, 0.0
        behind = servo.goal - servo.goal_rate * step_s - servo.position
        wanted = servo.goal_rate + _closing_speed(behind, acceleration, step_s)
        if sticks[i] != 0.0:
            wanted = sticks[i] * servo.max_rate
        # A blocked joint's set point waits for it, so that it does not leap when it comes free.
        highest = min(servo.upper, max(measured[i] + servo.leash, servo.position))
        lowest = max(servo.lower, min(measured[i] - servo.leash, servo.position))
        wanted = min(wanted, servo.max_rate, _closing_speed(servo.upper - servo.position, acceleration, step_s))
        wanted = max(wanted, -servo.max_rate, _closing_speed(servo.lower - servo.position, acceleration, step_s))
        wanted = min(max(wanted, servo.rate - acceleration * step_s), servo.rate + acceleration * step_s)
        moved = min(max(servo.position + wanted * step_s, lowest), highest)
        servo.rate, servo.position = (moved - servo.position) / step_s, moved
        if sticks[i] != 0.0:  # once released, it stops as soon as it can
            stop = moved + servo.rate * abs(servo.rate) / (2.0 * acceleration)
            servo.goal, servo.goal_rate = min(max(stop, servo.lower), servo.upper), 0.0
        position[i], rate[i] = servo.position, servo.rate
