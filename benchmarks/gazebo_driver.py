"""Steps a world in Gazebo's own Python, and prints what that cost. Usage: gazebo_driver.py WORLD STEPS [track]"""

import json
import sys
import time
from typing import Any

import gz.math  # noqa: F401 (poses cannot be read without it)
from gz.sim import Link, Model, TestFixture, World, world_entity

from memory import peak_memory_mb

track: list[list[float]] = []


def note_pose(info: Any, entities: Any) -> None:
    if info.iterations % 10 == 0:
        model = Model(World(world_entity(entities)).model_by_name(entities, "rov"))
        pose = Link(model.link_by_name(entities, "hull")).world_pose(entities)
        turn = pose.rot()
        track.append([pose.x(), pose.y(), pose.z(), turn.x(), turn.y(), turn.z(), turn.w()])


fixture = TestFixture(sys.argv[1])
steps = int(sys.argv[2])
if sys.argv[3:]:  # never in a timed run, which therefore calls no Python
    fixture.on_post_update(note_pose)
    fixture.finalize()
fixture.server().run(True, 1, False)  # the first step builds the physics
started = time.process_time()
fixture.server().run(True, steps - 1, False)
cpu_s = (time.process_time() - started) * steps / (steps - 1)
print(json.dumps({"cpu_s": cpu_s, "track": track, "memory_mb": peak_memory_mb()}))
