"""A client that shares no code with the socket."""

import json
import re
import socket

LISTENING = ("--headless", "--in-process", "--socket-address", "127.0.0.1:0")


def port_of(running):
    return int(re.search(r"listens at 127.0.0.1:(\d+)", running.log)[1])


class Client:
    def __init__(self, port, **hello):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=120)
        self._lines = self.socket.makefile("rb")
        self.welcome = self.ask("hello", **{"version": 1} | hello) if hello.pop("greets", True) else None

    def ask(self, kind, **keys):
        self.socket.sendall(json.dumps({"type": kind, **keys}).encode() + b"\n")
        return self.read()

    def read(self):
        return json.loads(self._lines.readline() or "null")

    def close(self):
        self._lines.close()
        self.socket.close()
