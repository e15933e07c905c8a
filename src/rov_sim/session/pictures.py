"""The imaging node's work: it makes the images that someone is listening to, and drops those it has no time for."""

import io
import logging
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rov_sim.graph import WRITER_OF
from rov_sim.imaging import Frame, Imager
from rov_sim_core.errors import SimulationError
from rov_sim_core.files.imaging import Camera, ImagingSensor, ImagingSonar, ScanningSonar
from rov_sim_core.files.scenario import Scenario
from rov_sim_core.link import Link, Topic
from rov_sim_core.moment import Moment
from rov_sim_core.signals import PlantState, SensorState, Signal, TetherState
from rov_sim_core.wire import edges, messages, sensor_messages, topics

SOURCES: dict[Topic, type[Signal]] = {
    topics.edge(WRITER_OF[signal].name): signal for signal in (PlantState, TetherState, SensorState)
}
_RECORDED = ("compressed", "info", "scan")
_HELD_TICKS = 200
_JPEG_QUALITY = 90


def picture_topics(scenario: Scenario, recorded: bool = False) -> list[Topic]:
    """Or only those that go into a bag when images are asked for."""
    names = topics.vehicle_topics(scenario)
    return [
        topic
        for vehicle, sensor in scenario.fitted(ImagingSensor)
        for key, topic in names[vehicle].sensors[sensor.name].items()
        if key in _RECORDED or not recorded
    ]


class PicturePublisher:
    def __init__(self, scenario: Scenario, seed: int, link: Link) -> None:
        self._scenario, self._seed, self._link, self._imager = scenario, seed, link, Imager(scenario)
        names = topics.vehicle_topics(scenario)
        fitted: list[tuple[int, ImagingSensor]] = scenario.fitted(ImagingSensor)
        self._sensors = [(body, sensor, names[body].sensors[sensor.name]) for body, sensor in fitted]
        self._done = [-1] * len(fitted)
        self._heard: dict[int, dict[type, Any]] = {}
        self._waiting: list[tuple[int, Topic, bytes]] = []
        self._epoch, self._now, self._blind = 0, -1, False

    @property
    def in_use(self) -> bool:
        return any(self._link.wants(topic) for _, _, own in self._sensors for topic in own.values())

    def update(self) -> bool:
        """Makes one sample, for the sensor that has waited longest. Returns whether there was one to make."""
        self._listen()
        step_s, whole = (
            self._scenario.step_s,
            [tick for tick, heard in self._heard.items() if len(heard) == len(SOURCES)],
        )
        for index in sorted(range(len(self._done)), key=self._done.__getitem__):
            body, sensor, own = self._sensors[index]
            wanted = {key: topic for key, topic in own.items() if self._link.wants(topic)}
            due = [tick for tick in whole if tick > self._done[index] and sensor.is_due(tick, step_s)] if wanted else []
            if due:
                moment, since = Moment.of(self._scenario, max(due), self._heard[max(due)]), self._done[index]
                self._done[index] = moment.tick
                if isinstance(sensor, Camera):
                    made = self._from_camera(moment, body, sensor, set(wanted))
                else:
                    made = self._from_sonar(moment, body, sensor, None if since < 0 else since)
                arrives = moment.tick + sensor.latency_ticks(step_s)
                self._waiting += [(arrives, wanted[key], data) for key, data in made if key in wanted]
                self._listen()
                return True
        return False

    def _listen(self) -> None:
        for topic, data in self._link.receive():
            (epoch, tick), signal = edges.decode_signal(SOURCES[topic], data)
            if epoch < self._epoch:
                continue
            if epoch > self._epoch:
                self._epoch, self._now, self._heard, self._waiting = epoch, -1, {}, []
                self._done = [-1] * len(self._done)
            self._heard.setdefault(tick, {})[SOURCES[topic]], self._now = signal, max(self._now, tick)
        self._heard = {tick: heard for tick, heard in self._heard.items() if tick > self._now - _HELD_TICKS}
        for arrives, topic, data in self._waiting:
            if arrives <= self._now:
                self._link.send(topic, data)
        self._waiting = [one for one in self._waiting if one[0] > self._now]

    def _from_camera(self, moment: Moment, body: int, camera: Camera, wanted: set[str]) -> Iterator[tuple[str, bytes]]:
        frame = Frame(self._imager, self._seed, moment, body, camera)
        head = (
            self._scenario.time_ns(moment.tick),
            self._scenario.frame(self._scenario.vehicles[body], f"{camera.name}_optical"),
        )
        yield "info", sensor_messages.camera_info(*head, camera.size_px, frame.camera_matrix)
        try:
            for key, attribute in (("image", "rgb"), ("range", "range_m"), ("object_ids", "object_ids")):
                if key in wanted and not self._blind:
                    yield key, sensor_messages.image(*head, getattr(frame, attribute))
            if "compressed" in wanted and not self._blind:
                yield (
                    "compressed",
                    sensor_messages.compressed_image(*head, "rgb8; jpeg compressed bgr8", jpeg(frame.rgb)),
                )
        except SimulationError as error:
            self._blind = True
            logging.getLogger("rov_sim").warning("%s", error)

    def _from_sonar(
        self, moment: Moment, body: int, sonar: ImagingSonar | ScanningSonar, since: int | None
    ) -> Iterator[tuple[str, bytes]]:
        ping = self._imager.sonars(self._seed).ping(moment, body, sonar, since)
        if not len(ping.bearings_rad):
            return
        head = (
            self._scenario.time_ns(moment.tick),
            self._scenario.frame(self._scenario.vehicles[body], f"{sonar.name}_link"),
        )
        strength, found = ping.image.max(axis=0), np.isfinite(ping.ranges_m)
        fan, limits_m = (float(ping.bearings_rad[0]), ping.beam_rad), (sonar.min_range_m, sonar.max_range_m)
        ahead, port = ping.ranges_m[found] * [np.cos(ping.bearings_rad[found]), np.sin(ping.bearings_rad[found])]
        yield "image", sensor_messages.image(*head, ping.image)
        yield "compressed", sensor_messages.compressed_image(*head, "mono8; jpeg compressed mono8", jpeg(ping.image))
        yield "scan", sensor_messages.scan(*head, fan, 1 / sonar.rate_hz, limits_m, ping.ranges_m, strength)
        yield (
            "points",
            messages.cloud(
                *head, ("x", "y", "z", "intensity"), np.column_stack([ahead, port, 0 * port, strength[found]])
            ),
        )


def jpeg(pixels: NDArray[np.uint8]) -> bytes:
    from PIL import Image

    content = io.BytesIO()
    Image.fromarray(np.ascontiguousarray(pixels)).save(content, "JPEG", quality=_JPEG_QUALITY)
    return content.getvalue()
