"""The joy teleop component."""

import numpy as np

from rov_sim_core.arrays import Array
from rov_sim_core.component import Inputs, State
from rov_sim_core.files.scenario import Scenario
from rov_sim_core.latch import STALE_AFTER_S, Controls, Latch
from rov_sim_core.signals import AUTOPILOTS, AXES, TETHER_BUTTONS, PilotDemand
from rov_sim_teleop.device import Device, Reading

GAINS = (0.25, 0.5, 0.75, 1.0)
FIRST_GAIN = 0.5
_ARMED, _GAIN, _MODE = range(3)
_WINCH = len(AXES)  # the winch's stick travels after the six axes
_BUTTONS = (*(f"auto_{name}" for name in AUTOPILOTS), *TETHER_BUTTONS)


class JoyTeleop:
    """Adds up the joystick, the keyboard and a scripted pilot into one demand.

    Mode 0 is flying, and mode k moves the k-th arm. A device that is not modal always flies, and
    its arm controls move the first arm in mode 0.
    """

    def __init__(self, scenario: Scenario) -> None:
        stale_ticks, model = scenario.ticks(STALE_AFTER_S), scenario.vehicles[0].model
        profiles = {"joy": scenario.joystick, "keyboard": scenario.keyboard}
        self._devices = {name: Device(name, profile, stale_ticks) for name, profile in profiles.items()}
        self._joint_names = list(model.joints)
        self._arms = [[self._joint_names.index(name) for name in arm.joint_names] for arm in model.arms]
        self._grips = [arm.grip for arm in model.arms]
        self._panel = np.zeros(3)
        self._script_axes, self._script_rates = np.zeros(_WINCH + 1), np.zeros(len(scenario.joints))
        self._arrays = {"panel": self._panel, "script/axes": self._script_axes, "script/rates": self._script_rates}
        for device in self._devices.values():
            self._arrays |= device.arrays

    def reset(self, seed: int) -> PilotDemand:
        for values in self._arrays.values():
            values[:] = 0.0
        self._panel[_ARMED], self._panel[_GAIN] = 1.0, FIRST_GAIN
        return self.step(0, {Latch: Latch()})

    def step(self, tick: int, inputs: Inputs) -> PilotDemand:
        latch: Latch = inputs[Latch]
        stow, toggles, warnings = np.zeros(len(self._script_rates)), np.zeros(len(_BUTTONS)), list[str]()
        if latch.controls:
            self._follow(latch.controls, stow, toggles)
        for name, device in self._devices.items():
            reading = Reading(warnings=warnings)
            for sample in latch.joy:
                if sample.device == name:
                    device.take(tick, sample, reading)
            device.watch(tick, reading)
            for action in reading.pressed:
                self._press(action, device, stow, toggles)
        axes, rates = self._script_axes.copy(), self._script_rates.copy()
        for device in self._devices.values():
            if device.ready and self._panel[_ARMED]:
                self._add_sticks(device, axes, rates)
        armed, gain, mode = self._panel.tolist()
        panel = np.array(armed), np.array(gain), np.array(mode - 1)
        autos, tether = toggles[: len(AUTOPILOTS)], (np.array(axes[_WINCH]), toggles[len(AUTOPILOTS) :])
        return PilotDemand(axes[:_WINCH], rates, stow, autos, *tether, *panel, warnings=tuple(warnings))

    def save(self) -> State:
        return State({key: values.copy() for key, values in self._arrays.items()})

    def restore(self, state: State) -> None:
        for key, values in self._arrays.items():
            values[:] = state.physical[key]

    def _arm_of(self, device: Device) -> int | None:
        mode = int(self._panel[_MODE])
        return None if not self._arms or (mode == 0 and device.profile.modal) else max(mode - 1, 0)

    def _follow(self, controls: Controls, stow: Array, toggles: Array) -> None:
        self._script_axes[:] = (*controls.axes, controls.winch)
        self._script_rates[: len(self._joint_names)] = [controls.joint_rates.get(name, 0) for name in self._joint_names]
        stow[: len(self._joint_names)] = "stow" in controls.press
        toggles[:] = [name in controls.press for name in _BUTTONS]

    def _press(self, action: str, device: Device, stow: Array, toggles: Array) -> None:
        arm = self._arm_of(device)
        if action in _BUTTONS:
            toggles[_BUTTONS.index(action)] = 1.0
        elif action.startswith("gain_"):
            index = GAINS.index(self._panel[_GAIN]) + (1 if action == "gain_up" else -1)
            self._panel[_GAIN] = GAINS[min(max(index, 0), len(GAINS) - 1)]
        elif action == "stow":
            stow[slice(len(self._joint_names)) if arm is None else self._arms[arm]] = 1.0
        else:
            if action == "arm":
                self._panel[_ARMED] = not self._panel[_ARMED]
            else:
                self._panel[_MODE] = ((0 if arm is None else arm + 1) + 1) % (len(self._arms) + 1)
            for other in self._devices.values():  # a held stick must not start moving something else
                if action == "arm" or other.profile.modal:
                    other.check_neutral_again()

    def _add_sticks(self, device: Device, axes: Array, rates: Array) -> None:
        profile, arm = device.profile, self._arm_of(device)
        if arm is None or not profile.modal:
            for axis, binding in profile.fly.items():
                axes[AXES.index(axis)] += self._panel[_GAIN] * device.value(binding)
            axes[_WINCH] += device.value(profile.winch) if profile.winch else 0.0
        if arm is not None:
            joints, grip = self._arms[arm], self._grips[arm]
            others = (joint for index, joint in enumerate(joints) if index not in grip)
            for joint, binding in zip(others, profile.joints, strict=False):
                rates[joint] += device.value(binding)
            for index, sense in grip.items():
                rates[joints[index]] += sense * device.value(profile.gripper) if profile.gripper else 0.0
        np.clip(axes, -1.0, 1.0, out=axes)
        np.clip(rates, -1.0, 1.0, out=rates)
