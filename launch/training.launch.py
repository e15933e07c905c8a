"""A session: the nodes that `rov-sim run` starts. `ros2 launch rov_sim training.launch.py -s` lists the arguments."""

from typing import Any

from rov_sim_ros.launch_arguments import TRAINING_ARGUMENTS, training_plan
from rov_sim_ros.launching import launch_description


def generate_launch_description() -> Any:
    return launch_description(TRAINING_ARGUMENTS, training_plan)
