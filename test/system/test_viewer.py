"""The Open3D viewer on its own, in a real window."""

import signal

import numpy as np
import pytest

from bags import read_bag
from commands import session, wait_for
from screens import start_x

pytestmark = pytest.mark.xdist_group("sessions")
ALONE = ("--console", "off")


def shows_a_session(screen):
    """A yellow float block in blue water, under a lit ARMED lamp and two autopilots' lamps."""
    red, green, blue = screen.picture().transpose(2, 0, 1)
    yellow, water = (red > 140) & (green > 110) & (blue < 70), (blue > red + 25) & (blue > green)
    lamps = (green[:60] > 200) & (red[:60] < 110) & (blue[:60] > 140)
    return yellow.mean() > 0.01 and water.mean() > 0.15 and lamps.sum() > 2000


@pytest.fixture
def screen():
    yield from start_x()


@pytest.fixture
def screen_without_opengl():
    yield from start_x("-extension", "GLX")


def test_without_ros_the_keys_fly_it_too_and_the_replay_shows_it(tmp_path, screen):
    wayland = screen.env | {"WAYLAND_DISPLAY": "wayland-0", "XDG_SESSION_TYPE": "wayland"}
    with session(tmp_path, "run", "--in-process", *ALONE, "--record", "bag", env=wayland) as running:
        wait_for(lambda: shows_a_session(screen), "the picture")
        screen.xdotool("mousemove", 700, 400, "keydown", "s", "sleep", 1.5, "keyup", "s")
        before = screen.picture()
        screen.xdotool("mousedown", 1, "mousemove", 800, 430, "mousemove", 1000, 480, "mouseup", 1)
        wait_for(lambda: np.abs(screen.picture() - before).mean() > 15, "the view to turn")
        assert running.finish(signal.SIGINT)[0] == 0
    assert min(thrust.wrench.force.x for _, thrust in read_bag(tmp_path / "bag")["/rov/forces/thrust"]) < -2000

    with session(tmp_path, "replay", "bag", "--in-process", *ALONE, "--speed", 0.2, env=screen.env) as running:
        wait_for(lambda: shows_a_session(screen), "the replay's picture")
        screen.keep("replay.png")
        screen.xdotool("key", "Escape")
        assert running.finish()[0] == 0


def test_when_no_window_opens_it_explains_and_the_dive_and_its_bag_go_on(tmp_path, screen_without_opengl):
    with session(tmp_path, "run", "--in-process", *ALONE, "--record", "bag", env=screen_without_opengl.env) as running:
        wait_for(lambda: "goes on without it" in running.log, "the explanation")
        status, result = running.finish(signal.SIGINT)
    assert status == 0
    assert "could not open a window" in running.log
    assert read_bag(tmp_path / "bag")["/clock"][-1][0] == result["sim_time_s"]
