"""Loaded once by the fork server, so that each command that a test runs need not load it all again."""

import gc
import os
import sys

import plotly.graph_objects  # noqa: F401
import trimesh  # noqa: F401

import rov_sim
from rov_sim_cli import main as _commands  # noqa: F401
from rov_sim_cli.__main__ import main
from rov_sim_messages.wire import cdr

for name in ("pool", "valve"):
    rov_sim.make(name).step()
cdr.stamp(0)
gc.freeze()


def run(arguments, cwd, environment, outputs):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    for descriptor, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY), descriptor)
    sys.argv = ["rov-sim", *arguments]
    main()
