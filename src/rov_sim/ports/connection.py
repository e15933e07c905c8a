"""Lines of JSON over TCP, with limits, and without ever blocking."""

import errno
import json
import logging
import select
import socket
import time
from contextlib import suppress
from dataclasses import replace
from typing import Any

from rov_sim_core.address import SOCKET, Address, bound
from rov_sim_core.errors import ScenarioError

LONGEST_MESSAGE = 65_536
PATIENCE_S = 2.0
"""For the rest of a message to come, and for a reply to be read."""
_REDIAL_S = 0.5

_log = logging.getLogger("rov_sim")


class BrokenError(Exception):
    """The connection cannot go on."""


class Connection:
    def __init__(self, own: socket.socket, peer: Any) -> None:
        own.setblocking(False)
        own.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket = own
        self.peer = Address(peer[0], peer[1], None)
        self._inbox, self._outbox = bytearray(), bytearray()
        self._begun_s = self._sent_s = time.monotonic()
        self.ended = False
        """The other end will send no more."""

    @property
    def is_sending(self) -> bool:
        return bool(self._outbox)

    @property
    def has_request(self) -> bool:
        return b"\n" in self._inbox

    def exchange(self) -> None:
        """Move what bytes can be moved. Raises `BrokenError`."""
        now_s = time.monotonic()
        if self.has_request or not self._inbox:
            self._begun_s = now_s
        try:
            self._flush()
            if len(self._inbox) <= LONGEST_MESSAGE and not self.ended:
                with suppress(BlockingIOError):
                    read = self.socket.recv(LONGEST_MESSAGE)
                    self._inbox += read
                    self.ended = not read
        except OSError:
            raise BrokenError("the connection was lost") from None
        if self._outbox and now_s - self._sent_s > PATIENCE_S:
            raise BrokenError(f"it has read nothing for {PATIENCE_S:g} s")
        if self._inbox and not self.has_request and (self.ended or now_s - self._begun_s > PATIENCE_S):
            raise BrokenError("half a message came. End each one with a newline")

    def request(self) -> dict[str, Any] | None:
        """The next, if a whole one has come. Raises `ScenarioError` if it is not JSON."""
        end = self._inbox.find(b"\n")
        if (len(self._inbox) if end < 0 else end) > LONGEST_MESSAGE:
            raise BrokenError(f"a message is longer than the limit of {LONGEST_MESSAGE} bytes")
        if end < 0:
            return None
        line, self._inbox = self._inbox[:end], self._inbox[end + 1 :]
        if not line.strip():
            return None
        try:
            content = json.loads(line.decode())
        except (ValueError, RecursionError) as error:
            raise ScenarioError(f"Each line must be one JSON object, in UTF-8: {str(error)[:100]}.") from None
        if not isinstance(content, dict):
            raise ScenarioError('Each line must be one JSON object, such as {"type": "state"}.')
        return content

    def reply(self, content: dict[str, Any]) -> None:
        if not self._outbox:
            self._sent_s = time.monotonic()
        self._outbox += json.dumps(content, separators=(",", ":"), allow_nan=False).encode() + b"\n"
        with suppress(OSError):  # `exchange` will find it too
            self._flush()

    def close(self) -> None:
        """What is unread is taken first, or closing would reset the connection and lose our last reply."""
        with suppress(OSError):
            for _ in range(64):
                if not self.socket.recv(LONGEST_MESSAGE):
                    break
        self.socket.close()

    def _flush(self) -> None:
        if self._outbox:
            with suppress(BlockingIOError):
                del self._outbox[: self.socket.send(self._outbox)]
                self._sent_s = time.monotonic()


class Listener:
    def __init__(self, address: Address) -> None:
        self._socket = bound(address, SOCKET)
        self._socket.listen()
        self.watched = [self._socket]
        _log.info("The socket listens at %s.", replace(address, port=self._socket.getsockname()[1]))

    def connection(self, open_now: int) -> Connection | None:
        with suppress(OSError):
            return Connection(*self._socket.accept())
        return None

    def close(self) -> None:
        self._socket.close()


class Dialler:
    """Keeps trying for as long as it has no connection."""

    def __init__(self, address: Address) -> None:
        self._address, self._dialled_s = address, -_REDIAL_S
        self._socket: socket.socket | None = None
        self.watched: list[socket.socket] = []
        _log.info("The socket dials %s.", address)

    def connection(self, open_now: int) -> Connection | None:
        peer = (self._address.host, self._address.port)
        since_s = time.monotonic() - self._dialled_s
        if not (self._socket or open_now) and since_s > _REDIAL_S:
            self._socket = socket.socket(self._address.family)
            self._dialled_s = time.monotonic()
            self._socket.setblocking(False)
            if self._socket.connect_ex(peer) not in (0, errno.EINPROGRESS):
                self.close()
        if self._socket and select.select([], [self._socket], [], 0)[1]:
            own = self._socket
            # With nobody listening on loopback, TCP can connect a socket to itself.
            if not own.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR) and own.getsockname()[:2] != peer:
                self._socket = None
                return Connection(own, peer)
            self.close()
        return None

    def close(self) -> None:
        if self._socket:
            self._socket.close()
        self._socket = None
