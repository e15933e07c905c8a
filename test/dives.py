"""Exercises flown by their demonstration pilot, a tick at a time."""

from ruamel.yaml import YAML

from rov_sim.catalog import LIBRARY, load_dive
from rov_sim.engine.engine import Engine, director_for
from rov_sim.engine.runner import Runner
from rov_sim_messages.inputs import Inputs


def built_in(name):
    """An exercise's keys, to change."""
    return YAML(typ="safe", pure=True).load(LIBRARY.builtin("exercise", name))


def started(exercise, seed=0, demo=True):
    world, loaded = load_dive(exercise)
    dive = Engine(Runner(world, seed), director_for(world, loaded.rules, demo))
    dive.start()
    return dive


def ticks(dive):
    """The situation after each tick, until the exercise is over."""
    while not dive.director.finished:
        dive.step(Inputs(controls=dive.director.controls))
        yield dive.director.now


def score_of(exercise, seed=0, demo=True):
    dive = started(exercise, seed, demo)
    for _ in ticks(dive):
        pass
    return dive.director.score
