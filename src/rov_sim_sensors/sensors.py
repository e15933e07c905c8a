"""The sensors component."""

import numpy as np

from rov_sim_core.arrays import Array, alone
from rov_sim_core.kernels import bound
from rov_sim_core.random_streams import random_stream
from rov_sim_files.scenario import Scenario
from rov_sim_files.sea_state import Sea
from rov_sim_files.sensor import NavigationSensor
from rov_sim_geometry.world import structure_pieces
from rov_sim_messages.component import Signals_, State
from rov_sim_messages.inputs import ActiveFault, Inputs, Placement
from rov_sim_messages.readings import ESTIMATE, SAMPLE, as_records
from rov_sim_messages.signals import PilotDemand, PlantState, SensorState, TetherState
from rov_sim_sensors.budget import starting_covariances
from rov_sim_sensors.estimator import estimate
from rov_sim_sensors.faults import SensorFaults
from rov_sim_sensors.filter_state import FILTER, launch, starting_filters
from rov_sim_sensors.instruments import take_samples
from rov_sim_sensors.latency import SINCE, nothing_since
from rov_sim_sensors.rays import floor_of, tree_of
from rov_sim_sensors.records import ALTIMETER, CHANNELS, instrument_records, surroundings_record
from rov_sim_sensors.rig import Rig
from rov_sim_sensors.silt import Silt

_AS_IT_IS = np.array(0.0)


class Sensors:
    """Every vehicle's navigation sensors and estimate, and the state that its cameras' pictures depend on."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario, self._step_s, self._sea = scenario, scenario.step_s, Sea(scenario.ocean)
        instruments = self._instruments = instrument_records(scenario)
        self._queue, self._latest = (
            np.zeros((rows, SAMPLE.itemsize // 8)) for rows in (instruments["queue_length"].sum(), len(instruments))
        )
        self._waiting = nothing_since(len(self._queue))
        self._filters = starting_filters(scenario, instruments)
        self._estimates = np.zeros((len(scenario.vehicles), ESTIMATE.itemsize // 8))
        self._errors = starting_covariances(len(scenario.vehicles), instruments)
        self._covariances = np.zeros((len(scenario.vehicles), 2, 6, 6))
        self._rig, self._silt, self._faults = Rig(scenario), Silt(scenario, self._sea), SensorFaults(scenario)
        self._all_see = self._faults.blind((), np.zeros(len(scenario.bodies)))
        site = tree_of(structure_pieces(scenario) if (instruments["kind"] >= ALTIMETER).any() else [])
        world, floor = alone(surroundings_record(scenario)), floor_of(scenario.ocean.terrain)
        rows, each = np.zeros((1, 6)), np.zeros(1)
        if len(instruments):
            held = instruments, as_records(self._queue, SAMPLE), self._queue, self._latest
            around = world, alone(self._sea.record), site, floor
            self._take_samples = bound(take_samples, *held, *around, then=(0, rows, rows, rows, each))
        self._estimate = bound(
            estimate,
            *(self._filters, self._errors, np.zeros((3, self._errors.shape[1]))),
            *(instruments, as_records(self._latest, SAMPLE), self._waiting, world, alone(self._sea.record), floor),
            *(as_records(self._estimates, ESTIMATE), self._covariances),
            then=(0, rows, rows),
        )
        self._sea.velocities(np.zeros((1, 3)), 0.0)  # compiles it before the clock starts

    def reset(self, seed: int) -> SensorState:
        """Nothing has been sampled yet: that takes a step at tick 0."""
        scenario = self._scenario
        fitted: list[tuple[int, NavigationSensor]] = scenario.fitted(NavigationSensor)
        for one, (vehicle, sensor) in zip(self._instruments, fitted, strict=True):
            stream = random_stream(seed, f"sensors/{scenario.vehicles[vehicle].name}/{sensor.name}")
            one["key"], one["force_sum"] = stream.integers(2**52), 0.0
            one["bias"] = one["bias_size"] * stream.standard_normal(CHANNELS)
            one["drift"] = one["drift_size"] * stream.standard_normal(CHANNELS)
        self._queue[:] = self._latest[:] = np.nan
        self._waiting[:] = nothing_since(len(self._queue))
        self._filters[:] = starting_filters(scenario, self._instruments)
        self._errors[:] = starting_covariances(len(scenario.vehicles), self._instruments)
        self._sea.reseed(seed)
        self._rig.reset()
        self._silt.clouds = self._silt.clouds[:0]
        return self._output([], np.zeros(0), ())

    def step(self, tick: int, signals: Signals_) -> SensorState:
        plant: PlantState = signals[PlantState]
        inputs: Inputs = signals[Inputs]
        dead, warnings = signals[TetherState].dead, list[str]()
        self._sea.shift(inputs.current_shift, (tick - 1) * self._step_s)
        for demand in inputs.demands:
            if demand.kind in ("lamps", "pan_tilt"):
                self._rig.take(demand, warnings)
        for placement in inputs.placements:
            self._relaunch(placement)
        self._rig.step(signals[PilotDemand])
        self._silt.step(tick, plant)
        self._measure(tick, plant.pose, plant.twist, plant.acceleration, dead, inputs.faults)
        return self._output(warnings, dead, inputs.faults)

    def save(self) -> State:
        physical = {key: self._instruments[key].copy() for key in ("bias", "drift", "force_sum")}
        physical |= {f"filter/{key}": self._filters[key].copy() for key in FILTER.names or ()}
        physical |= {"pan_tilt": self._rig.pan_tilt.copy(), "pan_tilt_goal": self._rig.goal.copy()}
        physical |= {"lamps": self._rig.levels.copy(), "silt": self._silt.clouds.copy()}
        cache = {"key": self._instruments["key"].copy(), "queue": self._queue.copy(), "latest": self._latest.copy()}
        cache |= {f"since/{key}": self._waiting[key].copy() for key in SINCE.names or ()}
        return State(physical, cache | {"sea_seed": self._sea.seed_words, "errors": self._errors.copy()})

    def restore(self, state: State) -> None:
        saved = state.physical | state.cache
        for key in ("bias", "drift", "force_sum", "key"):
            self._instruments[key] = saved[key]
        for key in FILTER.names or ():
            self._filters[key] = saved[f"filter/{key}"]
        for key in SINCE.names or ():
            self._waiting[key] = saved[f"since/{key}"]
        self._queue[:], self._latest[:], self._errors[:] = saved["queue"], saved["latest"], saved["errors"]
        self._rig.pan_tilt, self._rig.goal = saved["pan_tilt"].copy(), saved["pan_tilt_goal"].copy()
        self._rig.levels, self._silt.clouds = saved["lamps"].copy(), saved["silt"].copy()
        self._sea.restore(saved["sea_seed"])

    def _relaunch(self, placement: Placement) -> None:
        """Samples that are on their way from the old place are not used."""
        if (index := self._scenario.index_of(placement.body)) < len(self._filters):
            gravity_m_s2 = self._scenario.ocean.gravity_m_s2
            launch(self._filters[index], self._errors[index], placement.pose, placement.twist, gravity_m_s2)
            owners = np.repeat(self._instruments["vehicle"], self._instruments["queue_length"])
            as_records(self._queue, SAMPLE)["fresh"][owners == index] = 0.0

    def _measure(
        self, tick: int, pose: Array, twist: Array, acceleration: Array, dead: Array, faults: tuple[ActiveFault, ...]
    ) -> None:
        if len(self._latest):
            if self._sea.varies:
                self._sea.seek(tick * self._scenario.step_s)
            before = self._latest.copy() if faults else None
            self._take_samples(tick, pose, twist, acceleration, dead)
            if before is not None:
                self._faults.corrupt(faults, before, self._latest)
        self._estimate(tick, pose, twist)

    def _output(self, warnings: list[str], dead: Array, faults: tuple[ActiveFault, ...]) -> SensorState:
        levels, blind, visibility_m = self._rig.levels, self._all_see, _AS_IT_IS
        if faults or any(dead.tolist()):
            levels, blind = levels * self._faults.lit(faults, dead), self._faults.blind(faults, dead)
            visibility_m = np.array(min(filter(None, (one.fault.visibility_m for one in faults)), default=0.0))
        return SensorState(
            *(self._latest.copy(), self._estimates.copy(), self._rig.pan_tilt, levels, self._silt.clouds),
            *(blind, visibility_m, self._covariances.copy()),
            warnings=tuple(warnings),
        )
