"""ArduPilot's JSON simulator interface, as `libraries/SITL/SIM_JSON.h` and `SIM_JSON.cpp` have it."""

import json
import logging
import select
import struct
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from rov_sim.control.session_control import SessionControl
from rov_sim.engine.engine import Engine
from rov_sim.observation import Observation
from rov_sim.planning.plan import Plan
from rov_sim.ports.halt import Halts
from rov_sim.ports.port import WAIT_S, Port
from rov_sim_core import frames
from rov_sim_core.address import ARDUSUB, Address, bound
from rov_sim_files.order import Order
from rov_sim_files.scenario import Deployment
from rov_sim_files.thruster import demand_from_pwm
from rov_sim_instruments.kinds.altimeter import Altimeter
from rov_sim_messages.inputs import Demand, Inputs
from rov_sim_messages.link import Topic
from rov_sim_messages.signals import ThrusterDemand

_LAYOUTS = {struct.pack("<H", 18458): struct.Struct("<4xI16H"), struct.pack("<H", 29569): struct.Struct("<4xI32H")}
"""By magic number. After that come a rate, which is only a hint, the frame's count, and the pulse widths."""
_MOST_A_POLL = 64

_log = logging.getLogger("rov_sim")


def state_message(seen: Observation, gravity_m_s2: float, altimeter: str | None) -> bytes:
    """The truth, to which ArduPilot adds its own noise.

    Its parser searches for each key as a substring, and steps over exactly two characters. So there
    are no spaces, and no keys but those that it knows.
    """
    truth, world = seen.truth, seen.dynamics
    specific_force = truth.acceleration_m_s2 + gravity_m_s2 * world.rotation[2]
    attitude = frames.compose(frames.compose(frames.ENU_TO_NED_XYZW, truth.quaternion_xyzw), frames.FLU_TO_FRD_XYZW)
    content = {
        "timestamp": seen.time_s,
        "imu": {"gyro": frames.flip_frd(truth.angular_velocity_rad_s), "accel_body": frames.flip_frd(specific_force)},
        "position": frames.flip_ned(truth.position_m),
        "quaternion": frames.wxyz(attitude),
        "velocity": frames.flip_ned(world.velocity_m_s),
    }
    if altimeter:
        echo = seen.sensors[altimeter]
        content["rng_1"] = echo.altitude_m if echo and echo.valid else 0.0
    return b"\n" + json.dumps(content, separators=(",", ":"), default=np.ndarray.tolist).encode() + b"\n"


class _Autopilot:
    """One instance of ArduSub."""

    def __init__(self, index: int, vehicle: Deployment, address: Address) -> None:
        self.index, self.name = index, vehicle.name
        self.socket = bound(address, ARDUSUB)
        self.altimeter = next((sensor.name for sensor in vehicle.model.sensors if isinstance(sensor, Altimeter)), None)
        self._channels = [address - 1 for address in vehicle.model.thruster_addresses]
        self.count: int | None = None
        """Of its latest frame. None while it is not there."""
        self.demand: Demand | None = None
        """What waits for a tick."""
        self._reply = b""
        self._peer: Any = None
        _log.info("ArduSub can fly %s at %s.", vehicle.name, replace(address, port=self.socket.getsockname()[1]))

    def listen(self) -> bool:
        """Returns whether it has restarted."""
        restarted = False
        with suppress(OSError):
            for _ in range(_MOST_A_POLL):
                packet, peer = self.socket.recvfrom(256)
                if not (layout := _LAYOUTS.get(packet[:2])) or len(packet) != layout.size:
                    continue
                count, *pulses_us = layout.unpack(packet)
                self._peer = peer
                if count == self.count:
                    if not self.demand:
                        self.answer(self._reply)
                    continue
                restarted |= self.count is not None and count < self.count
                pulses_us += [0] * 16
                values = tuple(demand_from_pwm(pulses_us[channel]) for channel in self._channels)
                self.count = count
                self.demand = Demand(self.name, "thrusters", values, once=True)
        return restarted

    def answer(self, reply: bytes) -> None:
        self._reply, self.demand = reply, None
        with suppress(OSError):
            self.socket.sendto(reply, self._peer)


class ArduSubPort(Port):
    """The clock starts with the first instance's first frame, and then waits for every instance that has spoken."""

    def __init__(self, plan: Plan, control: SessionControl, engine: Engine) -> None:
        super().__init__(plan, control, engine)
        vehicles = plan.scenario.vehicles
        self._autopilots = [_Autopilot(index, vehicles[index], address) for index, address in plan.links.ardusub]
        self._halts = Halts(plan.scenario)
        self._started = False

    def poll(self, arrived: list[tuple[Topic, bytes]]) -> None:
        for autopilot in self._autopilots:
            was_away = autopilot.count is None
            if autopilot.listen():
                alone = not any(other.count is not None for other in self._autopilots if other is not autopilot)
                _log.info("%s's ArduSub has restarted%s.", autopilot.name, ", so the dive does too" if alone else "")
                if alone:
                    self._control.carry_out(Order(reset=True))
            if was_away and autopilot.count is not None:
                _log.info("ArduSub is flying %s.", autopilot.name)
                self._started = True
                self._clock.limit_to_real_time(False)

    @property
    def holds(self) -> bool:
        return not self._started or any(
            autopilot.count is not None and not autopilot.demand for autopilot in self._autopilots
        )

    def wait(self, waited_s: float) -> None:
        select.select([autopilot.socket for autopilot in self._autopilots], [], [], WAIT_S)
        if waited_s <= self._plan.options.lock_step_timeout:
            return
        for autopilot in self._autopilots:
            if autopilot.count is not None and not autopilot.demand:
                _log.warning(
                    "%s's ArduSub sent nothing for %.0f s. Its thrusters are stopped.", autopilot.name, waited_s
                )
                autopilot.count = None
                self._halts.halt(autopilot.index)
                self._clock.limit_to_real_time(all(other.count is None for other in self._autopilots))

    def add_to(self, inputs: Inputs) -> Inputs:
        demands = (autopilot.demand for autopilot in self._autopilots if autopilot.demand)
        return self._halts.add_to(replace(inputs, demands=(*inputs.demands, *demands)))

    def after_tick(self) -> None:
        self._halts.note(self._control.signals[ThrusterDemand])
        for autopilot in self._autopilots:
            if autopilot.demand:
                seen = self._engine.observe(autopilot.index)
                autopilot.answer(state_message(seen, self._scenario.ocean.gravity_m_s2, autopilot.altimeter))

    def close(self) -> None:
        for autopilot in self._autopilots:
            autopilot.socket.close()
