"""Passes the pipeline survey by steering on the camera's PNG frames. It never asks where it is.

rov-sim run pipeline-survey --headless --speed max --lock-step socket
python examples/follow_pipeline.py [PORT]
"""

import base64
import io
import math
import sys

import numpy as np
from PIL import Image

from socket_client import Simulator

LOOK_EVERY_S, DEPTH_M, TILT_DEG = 0.6, 57.6, -45


def pipe_offset(band: np.ndarray) -> float | None:
    """Where the dark stripe crosses these rows: from -1 at the left edge to 1 at the right."""
    across, brightness = np.linspace(-1, 1, band.shape[1]), np.log(band.mean(axis=0) + 1)
    darkness = np.polyval(np.polyfit(across, brightness, 2), across) - brightness  # the lamps light it unevenly
    stripe = darkness > darkness.max() / 2
    return float(np.median(across[stripe])) if darkness.max() > 0.05 else None


simulator = Simulator(*map(int, sys.argv[1:2]), lock_step=True)
ticks = round(LOOK_EVERY_S / simulator.welcome["step_s"])
simulator.ask("command", depth_m=DEPTH_M, pan_tilt=[0, math.radians(TILT_DEG)])
state = simulator.ask("step", ticks=5 * ticks)
while not state["score"]["finished"]:
    picture = np.asarray(Image.open(io.BytesIO(base64.b64decode(simulator.ask("image")["png"]))).convert("L"))
    far, near = (pipe_offset(picture[rows, 130:510]) for rows in (slice(50, 110), slice(300, 350)))  # between the arms
    sway, yaw = (0.0, 0.0) if far is None or near is None else (-0.3 * near, -0.6 * (far - 0.4 * near))
    pay_out_m_s = 0.8 * (state["tether"]["tension_n"] > 100)
    simulator.ask("command", pilot=np.clip([0.17, sway, 0, 0, 0, yaw], -1, 1).tolist(), winch_m_s=pay_out_m_s)
    state = simulator.ask("step", ticks=ticks)
print(state["score"]["reason"])
