"""Serves the page and the session's state, and takes orders."""

import base64
import hashlib
import hmac
import json
import socket
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from socketserver import TCPServer
from threading import Thread
from typing import Any, Self
from urllib.parse import parse_qs, urlsplit

from rov_sim_core.address import STATION, Address, is_loopback
from rov_sim_core.errors import ScenarioError, SimulationError

LONGEST_ORDER = 8000
_PORTS_TRIED = 50


def _page() -> tuple[bytes, str]:
    """As one file, and a policy under which it can load nothing and run no other script."""
    html, style, script = (
        Path(__file__).with_name(f"page.{kind}").read_text(encoding="utf-8") for kind in ("html", "css", "js")
    )
    styled, scripted = (base64.b64encode(hashlib.sha256(text.encode()).digest()).decode() for text in (style, script))
    policy = f"default-src 'none'; style-src 'sha256-{styled}'; script-src 'sha256-{scripted}'; connect-src 'self'"
    html = html.replace("<style></style>", f"<style>{style}</style>").replace(
        "<script></script>", f"<script>{script}</script>"
    )
    return html.encode(), f"{policy}; img-src data:; frame-ancestors 'none'; form-action 'none'; base-uri 'none'"


class Server(ThreadingHTTPServer):
    """`order` is called from the server's threads, and refuses with `ScenarioError`."""

    def __init__(self, address: Address, chart: dict[str, Any], order: Callable[[object], None]) -> None:
        self.address = address
        self.address_family = address.family
        self.chart = chart
        self.order = order
        self.state: dict[str, Any] = {"live": False}
        self.page, self.policy = _page()
        usual = range(STATION.usual_port, STATION.usual_port + _PORTS_TRIED)
        for port in usual if address.port is None else [address.port]:
            try:
                super().__init__((address.host, port), _Handler)
                return
            except OSError as error:
                cause = error.strerror
        raise SimulationError(f"The station cannot listen at {address.host}:{port}: {cause}.")

    def server_bind(self) -> None:
        """Without looking up the host's name, which can take seconds."""
        TCPServer.server_bind(self)

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A browser that goes away is no news."""

    @property
    def url(self) -> str:
        host, token = self.address.host, self.address.token
        shown = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        return f"http://{shown}:{self.server_address[1]}/" + (f"?token={token}" if token else "")

    def __enter__(self) -> Self:
        Thread(target=self.serve_forever, args=(0.1,), daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 5.0

    def do_GET(self) -> None:
        if self._refused():
            return
        path = urlsplit(self.path).path
        if path == "/":
            self._answer(HTTPStatus.OK, self.server.page, "text/html; charset=utf-8")
        elif path in ("/chart", "/state"):
            self._answer_json(HTTPStatus.OK, self.server.chart if path == "/chart" else self.server.state)
        else:
            self._answer_json(HTTPStatus.NOT_FOUND, {"error": "There is no such page."})

    def do_POST(self) -> None:
        if self._refused():
            return
        length = self.headers.get("Content-Length", "")
        try:
            if urlsplit(self.path).path != "/order" or self.headers.get_content_type() != "application/json":
                raise ScenarioError("An order is posted to /order, as application/json.")
            if not (length.isdecimal() and int(length) <= LONGEST_ORDER):
                raise ScenarioError(f"An order states its length, which is at most {LONGEST_ORDER} bytes.")
            self.server.order(json.loads(self.rfile.read(int(length))))
        except (ScenarioError, ValueError, RecursionError) as error:
            text = str(error) if isinstance(error, ScenarioError) else "The order is not valid JSON."
            self._answer_json(HTTPStatus.BAD_REQUEST, {"error": text})
        else:
            self._answer_json(HTTPStatus.OK, {})

    def log_message(self, format: str, *args: Any) -> None:
        """The terminal is the session's."""

    def _refused(self) -> bool:
        if why := self._objection():
            self._answer_json(HTTPStatus.FORBIDDEN, {"error": why})
        return bool(why)

    def _objection(self) -> str | None:
        host = self.headers.get("Host", "")
        token = self.server.address.token
        opening = self.command == "GET" and urlsplit(self.path).path == "/" and "Origin" not in self.headers
        same_site = opening or self.headers.get("Sec-Fetch-Site", "none") in ("same-origin", "none")
        if not same_site or self.headers.get("Origin", f"http://{host}") != f"http://{host}":
            return "Requests from another origin are refused."
        if token is None:  # a page elsewhere could point a name of its own at this machine
            name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
            return None if is_loopback(name) else "Open the station at the address that the session printed."
        given = self.headers.get("Authorization", "").removeprefix("Bearer ")
        given = given or parse_qs(urlsplit(self.path).query).get("token", [""])[0]
        right = hmac.compare_digest(given.encode(), token.encode())
        return None if right else "The token is missing or wrong. Open the whole address that the session printed."

    def _answer_json(self, status: HTTPStatus, content: dict[str, Any]) -> None:
        self._answer(status, json.dumps(content, separators=(",", ":")).encode(), "application/json")

    def _answer(self, status: HTTPStatus, body: bytes, kind: str) -> None:
        self.send_response(status)
        headers = {"Content-Type": kind, "Content-Length": str(len(body)), "Cache-Control": "no-store"}
        headers |= {"Content-Security-Policy": self.server.policy, "X-Content-Type-Options": "nosniff"}
        for name, value in (headers | {"Referrer-Policy": "same-origin"}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
