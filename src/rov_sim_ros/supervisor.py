"""Starts a plan's nodes, one process each, and sees them all end."""

import gc
import os
import signal
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from rov_sim.session.conductor import Summary
from rov_sim.session.observers import ends_session
from rov_sim.session.plan import Plan
from rov_sim.session.processes import Children, describe_exit, stop_requests
from rov_sim_core.errors import ScenarioError
from rov_sim_core.latch import Latch
from rov_sim_ros.availability import claim_domain
from rov_sim_ros.table import is_observer, node_names, read_result, ros_arguments

_WIND_DOWN_S = 15.0


def _loaded_once() -> Callable[..., int]:
    """What a node runs. Each is forked with all this in place, which takes a third of the time and memory."""
    from rov_sim_core.kernels import start_runtime
    from rov_sim_core.wire import edges
    from rov_sim_ros.node import run_node

    start_runtime()
    edges.encode_latch(0, (0, 0), Latch())
    gc.freeze()  # or each node's collector would write to, and so copy, the pages that they share
    return run_node


def run_as_nodes(plan: Plan) -> Summary:
    claim, environment = claim_domain()
    os.environ.update(environment)
    names, children, run_node = node_names(plan), Children(), _loaded_once()
    with claim, stop_requests() as stop, TemporaryDirectory(prefix="rov-sim-") as folder:
        plan_file, death, give_up_at = plan.write(Path(folder)), None, None
        try:
            for name in names:
                children.fork(name, partial(run_node, name, plan, plan_file, ros_arguments(name, plan)))
            leader = children.running[names[0]]
            while names[0] in children.running and (give_up_at is None or time.monotonic() < give_up_at):
                time.sleep(0.05)
                for name, code in children.reap().items():
                    if is_observer(name):
                        if not stop.is_set() and ends_session(name, code):
                            stop.set()
                    elif code != 0 and not (stop.is_set() and death is None and code == -15):
                        death = death or f"The {name} node {describe_exit(code)}."
                        stop.set()
                if stop.is_set() and give_up_at is None:
                    leader.send_signal(signal.SIGTERM)
                    give_up_at = time.monotonic() + _WIND_DOWN_S
            result = read_result(plan_file)
        finally:
            # With no conductor to end them, the others leave by themselves, and the recorder closes its bag.
            children.stop(1.0 if read_result(plan_file) else 7.0)
    if result is None:
        cause = "Stopped before the session began." if leader.returncode == -15 else f"The {names[0]} node stalled."
        result = {"error": cause}
    if result.pop("bad_input", False):
        raise ScenarioError(result["error"])
    return result | {"error": death or result["error"], "nodes": names}
