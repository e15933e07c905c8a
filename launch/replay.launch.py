"""A replay: the nodes that `rov-sim replay` starts. `ros2 launch rov_sim replay.launch.py bag:=FOLDER`"""

from typing import Any

from rov_sim_ros.launching import REPLAY_ARGUMENTS, launch_description, replay_plan


def generate_launch_description() -> Any:
    return launch_description(REPLAY_ARGUMENTS, replay_plan)
