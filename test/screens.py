"""Real windows under Xvfb. Set ROV_SIM_SCREENSHOTS to a folder to keep what they showed."""

import os
import shutil
import struct
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from PIL import Image


class Screen:
    def __init__(self, display, dump):
        self.env, self._dump = {"DISPLAY": display}, dump

    def xdotool(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=os.environ | self.env, check=True)

    def live(self):
        """The screen's own memory, which changes as it is drawn on."""
        dump = np.memmap(self._dump, np.uint8, "r")
        width, height = struct.unpack_from(">II", dump, 16)
        return dump[-4 * width * height :].reshape(height, width, 4)[..., 2::-1]

    def picture(self):
        return np.array(self.live(), int)

    def keep(self, name):
        if folder := os.environ.get("ROV_SIM_SCREENSHOTS"):
            Image.fromarray(self.picture().astype(np.uint8)).save(Path(folder, name))


def start_x(*options, size="1280x720"):
    if missing := [program for program in ("Xvfb", "xdotool") if not shutil.which(program)]:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {', '.join(missing)}")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x24", "-nolisten", "tcp", "-noreset", *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with TemporaryDirectory() as folder, subprocess.Popen([*command, "-fbdir", folder], **pipes) as server:
        try:
            yield Screen(f":{server.stdout.readline().strip()}", Path(folder, "Xvfb_screen0"))
        finally:
            server.terminate()
