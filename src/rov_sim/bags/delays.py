"""When each sensor's messages arrive. They are stamped with the time of the sample, which is earlier."""

from rov_sim_files.scenario import Scenario
from rov_sim_messages.link import Topic
from rov_sim_messages.wire import topics


def delays_ns(scenario: Scenario) -> dict[Topic, int]:
    """For the topics that come late."""
    return {
        topic: scenario.time_ns(sensor.latency_ticks(scenario.step_s))
        for vehicle, names in zip(scenario.vehicles, topics.vehicle_topics(scenario), strict=True)
        for sensor in vehicle.model.sensors
        for topic in names.sensors[sensor.name].values()
        if sensor.latency_s
    }
