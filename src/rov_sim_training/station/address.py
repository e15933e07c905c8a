"""Where the station listens, and whether it takes a token."""

import ipaddress
import os
import re
import secrets
import socket
from dataclasses import dataclass

from rov_sim_core.errors import ScenarioError

USUAL_HOST, USUAL_PORT = "127.0.0.1", 8765
TOKEN_VARIABLE = "ROV_SIM_INSTRUCTOR_TOKEN"


@dataclass(frozen=True)
class Address:
    host: str
    port: int | None
    """None takes the usual one, or the next that is free."""
    token: str | None

    @property
    def family(self) -> socket.AddressFamily:
        return socket.AF_INET6 if ":" in self.host else socket.AF_INET


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def parse_address(text: str) -> Address:
    """Anywhere but on loopback it has a token, which is made up if the environment gives none."""
    found = re.fullmatch(r"(?:\[([0-9A-Fa-f:.]+)\]|((?!\d+$)[\w.-]+)|)(?:(?::|^)(\d{1,5}))?", text.strip(), re.ASCII)
    if not found or int(found[3] or 0) > 65535:
        raise ScenarioError(f"The station's address cannot be {text[:60]!r}. Give HOST:PORT, such as 0.0.0.0:8765.")
    host, token = found[1] or found[2] or USUAL_HOST, os.environ.get(TOKEN_VARIABLE) or None
    if token and not re.fullmatch(r"[\w.~-]{12,200}", token, re.ASCII):
        raise ScenarioError(f"{TOKEN_VARIABLE} must be 12 to 200 letters, digits and . _ ~ -")
    port = None if found[3] is None else int(found[3])
    return Address(host, port, token or (None if is_loopback(host) else secrets.token_urlsafe(18)))


def address_for(text: str) -> Address:
    """Tried now, so that a mistake stops the session before it starts."""
    address = parse_address(text)
    try:
        with socket.socket(address.family) as trial:
            trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            trial.bind((address.host, address.port or 0))
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or "no such host"
        raise ScenarioError(f"The station cannot listen at {text or address.host}: {cause}. Choose another.") from None
    return address
