"""Drives four thrusters over the socket and saves a picture, with the standard library alone.

rov-sim run pool --headless --socket
python examples/socket_client.py [PORT]
"""

import base64
import json
import os
import socket
import sys
from pathlib import Path
from typing import Any


class Simulator:
    def __init__(self, port: int = 9870, host: str = "127.0.0.1", **hello: Any) -> None:
        self._stream = socket.create_connection((host, port)).makefile("rw", encoding="utf-8")
        self.welcome = self.ask("hello", version=1, token=os.environ.get("ROV_SIM_SOCKET_TOKEN"), **hello)

    def ask(self, kind: str, **keys: Any) -> dict[str, Any]:
        print(json.dumps({"type": kind, **keys}), file=self._stream, flush=True)
        reply = json.loads(self._stream.readline() or '{"type": "error", "message": "The session is over."}')
        if reply["type"] == "error":
            raise RuntimeError(reply["message"])
        return reply


if __name__ == "__main__":
    simulator = Simulator(*map(int, sys.argv[1:2]), lock_step=True)
    for address, power in {1: -0.3, 2: -0.3, 3: 0.3, 4: 0.3}.items():  # the BlueROV2's front two face backwards
        simulator.ask("thruster", address=address, power=power)
    for _ in range(3):
        state = simulator.ask("step", ticks=round(1 / simulator.welcome["step_s"]))
        speed_m_s, depth_m = state["truth"]["velocity_m_s"][0], state["sensors"]["pressure"]["depth_m"]
        print(f"{state['time_s']:.1f} s: {speed_m_s:.2f} m/s ahead, {depth_m:.2f} m deep")
    Path("frame.png").write_bytes(base64.b64decode(simulator.ask("image")["png"]))
    print("Wrote frame.png")
