"""A real window under Xvfb. Set ROV_SIM_SCREENSHOTS to a folder to keep what it showed."""

import os
import shutil
import signal
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from bags import read_bag
from builders import ROOT
from commands import result_of, session, wait_for
from ros_peer import peer

pytestmark = pytest.mark.xdist_group("sessions")


class Screen:
    def __init__(self, display):
        self.env = {"DISPLAY": display}

    def xdotool(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=os.environ | self.env, check=True)

    def picture(self):
        dump = subprocess.check_output(["xwd", "-root", "-silent"], env=os.environ | self.env)
        width, height = struct.unpack_from(">II", dump, 16)
        return np.frombuffer(dump[-4 * width * height :], np.uint8).reshape(height, width, 4)[..., 2::-1].astype(int)

    def shows_a_session(self):
        """A yellow float block in blue water, under a lit ARMED lamp and two autopilots' lamps."""
        red, green, blue = self.picture().transpose(2, 0, 1)
        yellow, water = (red > 140) & (green > 110) & (blue < 70), (blue > red + 25) & (blue > green)
        lamps = (green[:60] > 200) & (red[:60] < 110) & (blue[:60] > 140)
        return yellow.mean() > 0.01 and water.mean() > 0.15 and lamps.sum() > 2000

    def keep(self, name):
        if folder := os.environ.get("ROV_SIM_SCREENSHOTS"):
            import open3d

            image = open3d.geometry.Image(np.ascontiguousarray(self.picture(), np.uint8))
            open3d.io.write_image(str(Path(folder, name)), image)


def start_x(*options):
    if missing := [program for program in ("Xvfb", "xdotool", "xwd") if not shutil.which(program)]:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {', '.join(missing)}")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield Screen(f":{server.stdout.readline().strip()}")
        finally:
            server.terminate()


@pytest.fixture
def screen():
    yield from start_x()


@pytest.fixture
def screen_without_opengl():
    yield from start_x("-extension", "GLX")


@pytest.mark.ros
def test_keys_and_a_gamepad_move_the_vehicle_and_its_arms(tmp_path, screen):
    from nav_msgs.msg import Odometry
    from sensor_msgs.msg import JointState, Joy

    with session(tmp_path, "run", "--record", "bag", env=screen.env) as running, peer() as watcher:
        odometry, joints = (
            watcher.listen(Odometry, "/rov/ground_truth/odom", 1),
            watcher.listen(JointState, "/rov/joint_states", 1),
        )
        thrusters, pads = watcher.listen(JointState, "/rov/thrusters/state", 1), watcher.listen(Joy, "/joy", 1)
        watcher.spin_until(lambda: odometry and joints and screen.shows_a_session(), "the picture")

        def joint(name):
            return joints[-1].position[joints[-1].name.index(name)]

        def hold(key, done):
            def repeat():  # after a stall, the keys count again only once they have been let go
                if len(odometry) % 60 == 0:
                    screen.xdotool("keyup", key, "keydown", key)

            screen.xdotool("mousemove", 700, 400, "keydown", key)
            watcher.spin_until(done, f"the {key} key", repeat)
            screen.keep(f"key-{key}.png")
            screen.xdotool("keyup", key)

        hold("w", lambda: odometry[-1].twist.twist.linear.x > 0.45)
        hold("Down", lambda: joint("right_shoulder") < 0.7)

        command = [sys.executable, ROOT / "test/virtual_gamepad.py"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, text=True, bufsize=1) as gamepad:

            def do(order, done=None):
                count = len(pads)
                print(order, file=gamepad.stdin)
                watcher.spin_until(done or (lambda: len(pads) > count + 15), order)

            do("axis 0 0", lambda: len(pads) > 50)
            do("axis 0 32767", lambda: odometry[-1].twist.twist.linear.y < -0.3)  # SDL's right is positive
            for order in ("axis 0 0", "button 3 1", "button 3 0", "button 3 1", "button 3 0"):
                do(order)
            do("axis 3 -32768", lambda: joint("left_boom") > 0.15)
            screen.keep("gamepad.png")
            for order in ("axis 3 0", "button 3 1", "button 3 0"):
                do(order)
            do("axis 1 32767", lambda: sum(thrusters[-1].effort[:4]) < -2000)
            do("unplug", lambda: abs(sum(thrusters[-1].effort[:4])) < 300)

        screen.xdotool("key", "Escape")
        assert running.finish()[0] == 0
    assert result_of("replay", tmp_path / "bag", "--verify")["identical"]


def test_without_ros_the_keys_fly_it_too_and_the_replay_shows_it(tmp_path, screen):
    wayland = screen.env | {"WAYLAND_DISPLAY": "wayland-0", "XDG_SESSION_TYPE": "wayland"}
    with session(tmp_path, "run", "--in-process", "--record", "bag", env=wayland) as running:
        wait_for(screen.shows_a_session, "the picture")
        screen.xdotool("mousemove", 700, 400, "keydown", "s", "sleep", 1.5, "keyup", "s")
        before = screen.picture()
        screen.xdotool("mousedown", 1, "mousemove", 800, 430, "mousemove", 1000, 480, "mouseup", 1)
        wait_for(lambda: np.abs(screen.picture() - before).mean() > 15, "the view to turn")
        assert running.finish(signal.SIGINT)[0] == 0
    assert min(thrust.wrench.force.x for _, thrust in read_bag(tmp_path / "bag")["/rov/forces/thrust"]) < -2000

    with session(tmp_path, "replay", "bag", "--in-process", "--speed", 0.2, env=screen.env) as running:
        wait_for(screen.shows_a_session, "the replay's picture")
        screen.keep("replay.png")
        screen.xdotool("key", "Escape")
        assert running.finish()[0] == 0


def test_when_no_window_opens_it_explains_and_the_dive_and_its_bag_go_on(tmp_path, screen_without_opengl):
    with session(tmp_path, "run", "--in-process", "--record", "bag", env=screen_without_opengl.env) as running:
        wait_for(lambda: "goes on without it" in running.log, "the explanation")
        status, result = running.finish(signal.SIGINT)
    assert status == 0
    assert "could not open a window" in running.log
    assert read_bag(tmp_path / "bag")["/clock"][-1][0] == result["sim_time_s"]
