"""Real windows under Xvfb. Set ROV_SIM_SCREENSHOTS to a folder to keep what they showed."""

import os
import shutil
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image


class Screen:
    def __init__(self, display):
        self.env = {"DISPLAY": display}

    def xdotool(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=os.environ | self.env, check=True)

    def picture(self):
        dump = subprocess.check_output(["xwd", "-root", "-silent"], env=os.environ | self.env)
        width, height = struct.unpack_from(">II", dump, 16)
        return np.frombuffer(dump[-4 * width * height :], np.uint8).reshape(height, width, 4)[..., 2::-1].astype(int)

    def keep(self, name):
        if folder := os.environ.get("ROV_SIM_SCREENSHOTS"):
            Image.fromarray(self.picture().astype(np.uint8)).save(Path(folder, name))


def start_x(*options, size="1280x720"):
    if missing := [program for program in ("Xvfb", "xdotool", "xwd") if not shutil.which(program)]:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {', '.join(missing)}")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x24", "-nolisten", "tcp", "-noreset", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield Screen(f":{server.stdout.readline().strip()}")
        finally:
            server.terminate()
