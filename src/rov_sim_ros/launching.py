"""What the two launch files share: a plan's nodes, from the node table, as launch actions."""

import atexit
import logging
import shutil
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, TypeVar

from rov_sim.control.summary import describe
from rov_sim.observers.table import ends_session, go_on_unrecorded
from rov_sim.planning.links import LinkOptions
from rov_sim.planning.plan import Plan
from rov_sim.planning.planner import RunOptions, plan_replay, plan_run, plan_take_over
from rov_sim.processes import child_environment, describe_exit
from rov_sim_core.errors import ScenarioError, SimulationError
from rov_sim_ros.availability import claim_domain
from rov_sim_ros.shared_memory import sweep
from rov_sim_ros.table import NODE_MODULE, is_observer, is_spared, node_names, read_result, ros_name

Arguments = Mapping[str, str]
Number = TypeVar("Number", int, float)

RVIZ_TOPICS = ("robot_description", "markers", "tether/points", "tether/wrench")
_SHARED = {
    "viewer": ("true", "Open the Open3D viewer, if there is a display."),
    "console": ("tiled", "The pilot's console, if there is a display: tiled, windows or off."),
    "rviz": ("false", "Open RViz."),
    "speed": ("1", "Times real time, or max."),
}
_FLOWN = {
    "trainee": ("", "A name for the debrief."),
    "instructor": ("false", "Serve the instructor's station: true, false, or HOST:PORT."),
    "record": ("true", "The bag's folder; true for a new one in bags/; false for none."),
    "record_images": ("false", "Put the cameras' and sonars' images into the bag, compressed."),
    "force": ("false", "Replace a bag that is already there."),
    "duration": ("", "Simulated seconds to run."),
    "pilot": ("idle", "demo, idle, or a pilot file."),
    "joystick_driver": ("true", "Read the gamepad ourselves. false leaves it to a ROS joy node."),
}
TRAINING_ARGUMENTS = {
    "scenario": ("", "A built-in's name, or a file. By default, the exercise's own, or else wellhead."),
    "exercise": ("", "A built-in's name, or a file."),
    "seed": ("0", "Seeds every random stream."),
    "joystick": ("", "Joystick profiles: names or files, with commas between."),
    "socket": ("false", "Listen for programs: true, false, or HOST:PORT."),
    "socket_connect": ("", "Dial this HOST:PORT instead."),
    "ardusub": ("false", "Let ArduSub's SITL fly: true, false, or HOST:PORT."),
    "hooks": ("", "A Python file of your own force models and sensors."),
    "paused": ("false", "Start with the clock held."),
    "lock_step": ("", "Command topics to wait for, or socket, with commas between."),
    "lock_step_on": ("", "What the controller answers: a topic, or a timer's rate in Hz. By default, /clock."),
    "lock_step_timeout": ("10", "Seconds that it may take."),
    "external": ("", "Nodes for which yours stand in, with commas between."),
    "truth_tf": ("true", "false leaves map to base_link to your estimator."),
    "sim_namespace": ("", "For the nodes, topics and services."),
    "remap": ("", "FROM:=TO rules, with commas between."),
    "one_node": ("false", "Run the models in one node, which is faster."),
    **_FLOWN,
    **_SHARED,
}
REPLAY_ARGUMENTS = {
    "bag": ("", "The folder that a session recorded."),
    "start": ("0", "Play from this time, in seconds."),
    "loop": ("false", "Start again at the end."),
    "paused": ("false", "Wait for the space bar, or for an order."),
    "take_over": ("", "Fly on from this time, in seconds, instead of watching."),
    "take": ("", "Which take to fly on from. By default, the last."),
    **{name: (value, f"With take_over: {text[0].lower()}{text[1:]}") for name, (value, text) in _FLOWN.items()},
    **_SHARED,
}


def training_plan(arguments: Arguments) -> Plan:
    world = {key: arguments[key] or None for key in ("scenario", "exercise")}
    links = LinkOptions(
        socket=_address(arguments, "socket"),
        socket_connect=arguments["socket_connect"] or None,
        ardusub=_address(arguments, "ardusub"),
        hooks=Path(arguments["hooks"]).expanduser() if arguments["hooks"] else None,
        paused=_flag(arguments, "paused"),
        lock_step=_several(arguments, "lock_step"),
        lock_step_on=arguments["lock_step_on"] or None,
        lock_step_timeout_s=_number(arguments, "lock_step_timeout", float),
        external=_several(arguments, "external"),
        truth_tf=_flag(arguments, "truth_tf"),
        namespace=arguments["sim_namespace"],
        remap=_several(arguments, "remap"),
        one_node=_flag(arguments, "one_node"),
    )
    seed, joysticks = _number(arguments, "seed", int), _several(arguments, "joystick")
    return plan_run(_options(arguments, **world, seed=seed, joysticks=joysticks, links=links))


def replay_plan(arguments: Arguments) -> Plan:
    if not arguments["bag"]:
        raise ScenarioError("Name the bag to play, with bag:=FOLDER.")
    bag = Path(arguments["bag"]).expanduser()
    if arguments["take_over"]:
        take = _number(arguments, "take", int) if arguments["take"] else None
        return plan_take_over(bag, _number(arguments, "take_over", float), take, _options(arguments))
    options = replace(_options(arguments), links=LinkOptions(paused=_flag(arguments, "paused")))
    return plan_replay(bag, options, _number(arguments, "start", float), _flag(arguments, "loop"))


def _options(arguments: Arguments, **own: Any) -> RunOptions:
    record = arguments["record"]
    return RunOptions(
        trainee=arguments["trainee"] or None,
        instructor=_address(arguments, "instructor"),
        console=_console(arguments),
        viewer=_flag(arguments, "viewer"),
        record_images=_flag(arguments, "record_images"),
        duration_s=_number(arguments, "duration", float) if arguments["duration"] else None,
        speed=arguments["speed"],
        pilot=arguments["pilot"],
        record=None if record.lower() in ("", "true", "false") else Path(record).expanduser(),
        no_record=record.lower() == "false",
        force=_flag(arguments, "force"),
        joystick_driver=_flag(arguments, "joystick_driver"),
        **own,
    )


def launch_description(declared: Mapping[str, tuple[str, str]], make_plan: Callable[[Arguments], Plan]) -> Any:
    from launch import LaunchDescription
    from launch.actions import DeclareLaunchArgument, OpaqueFunction

    def start(context: Any) -> list[Any]:
        logger = logging.getLogger("rov_sim")
        logger.addHandler(logging.StreamHandler())
        logger.setLevel(logging.INFO)
        arguments = {name: context.launch_configurations[name] for name in declared}
        rviz = _flag(arguments, "rviz")
        if rviz and not shutil.which("rviz2"):
            raise ScenarioError("rviz:=true needs RViz. Install your ROS distribution's rviz2 package, and source it.")
        return _actions(make_plan(arguments), rviz)

    declarations = [
        DeclareLaunchArgument(name, default_value=value, description=text) for name, (value, text) in declared.items()
    ]
    return LaunchDescription([*declarations, OpaqueFunction(function=start)])


def _actions(plan: Plan, rviz: bool) -> list[Any]:
    from ament_index_python.packages import get_package_share_directory
    from launch.actions import LogInfo, Shutdown
    from launch_ros.actions import Node

    claim, environment = claim_domain()
    folder, names = mkdtemp(prefix="rov-sim-"), node_names(plan)
    atexit.register(claim.close)
    atexit.register(sweep, int(environment["ROS_DOMAIN_ID"]))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    plan_file, began_s = plan.write(Path(folder)), time.time()

    def on_exit(name: str) -> Callable[[Any, Any], list[Any]]:
        def react(event: Any, context: Any) -> list[Any]:
            end = [] if context.is_shutdown else [Shutdown()]
            if is_observer(name):
                return end if end and ends_session(name, event.returncode) else []
            if event.returncode != 0 and end:
                death = f"The {name} node {describe_exit(event.returncode)}."
                if not is_spared(name, plan, began_s):
                    raise SimulationError(death)
                go_on_unrecorded(death)
            if name != names[0] or (result := read_result(plan_file)) is None:
                return []
            if result["error"]:
                raise SimulationError(result["error"])
            lines = [] if plan.replay else [*describe(result | {"nodes": names}), f"Bag: {plan.bag or 'none'}"]
            return [*(LogInfo(msg=line) for line in lines), *end]

        return react

    actions = [
        Node(
            executable=sys.executable,
            arguments=["-P", "-m", NODE_MODULE, name, str(plan_file)],
            name=ros_name(name, plan),
            namespace=plan.links.namespace or None,
            remappings=list(plan.links.remap),
            exec_name=name,
            additional_env=environment | child_environment(),
            output="screen",
            sigterm_timeout="15",
            on_exit=on_exit(name),
        )
        for name in names
    ]
    if rviz:
        view, vehicle = Path(get_package_share_directory("rov_sim"), "rviz", "rov_sim.rviz"), plan.scenario.vehicles[0]
        actions.append(
            Node(
                executable=shutil.which("rviz2"),
                arguments=["-d", str(view)],
                parameters=[{"use_sim_time": True}],
                remappings=[
                    (f"/rov/{topic}", f"{plan.links.namespace}/{vehicle.name}/{topic}") for topic in RVIZ_TOPICS
                ],
                additional_env=environment,
            )
        )
    return actions


def _console(arguments: Arguments) -> str:
    choice = arguments["console"].lower()
    return {"true": "tiled", "1": "tiled", "false": "off", "0": "off"}.get(choice, choice)


def _address(arguments: Arguments, name: str) -> str | None:
    return {"true": "", "1": "", "false": None, "0": None, "": None}.get(arguments[name].lower(), arguments[name])


def _several(arguments: Arguments, name: str) -> tuple[str, ...]:
    return tuple(filter(None, arguments[name].split(",")))


def _flag(arguments: Arguments, name: str) -> bool:
    if arguments[name].lower() not in ("true", "false", "1", "0"):
        raise ScenarioError(f"{name}:={arguments[name]} is not valid. Choose from: true, false.")
    return arguments[name].lower() in ("true", "1")


def _number(arguments: Arguments, name: str, kind: Callable[[str], Number]) -> Number:
    try:
        return kind(arguments[name])
    except ValueError:
        raise ScenarioError(f"{name}:={arguments[name]} is not valid. Give a number, such as {name}:=10.") from None
