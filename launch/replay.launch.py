"""A replay: the nodes that `rov-sim replay` starts. `ros2 launch rov_sim replay.launch.py bag:=FOLDER`"""

from typing import Any

from rov_sim_ros.launch_arguments import REPLAY_ARGUMENTS, replay_plan
from rov_sim_ros.launching import launch_description


def generate_launch_description() -> Any:
    return launch_description(REPLAY_ARGUMENTS, replay_plan)
