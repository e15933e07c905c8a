"""How an option of a session is declared. It loads no library, so that `--help` answers at once."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any


class Scope(Enum):
    """The sessions that take an option."""

    NEW = auto()
    """Those that start from the beginning."""
    FLOWN = auto()
    """Also those that take a bag over."""
    ALL = auto()
    """Also replays."""


@dataclass(frozen=True)
class Launch:
    """Where a launch argument differs from its option. Unless told otherwise, `--no-x` is `x:=false`."""

    help: str | None = None
    name: str | None = None
    default: str | None = None
    scope: Scope | None = None
    value_in: str | None = None
    """Of a switch: the option that gets any text but true and false."""
    aliases: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Declaration:
    help: str
    metavar: str | None = None
    scope: Scope = Scope.NEW
    launch: Launch | None = field(default_factory=Launch)
    """None if it has no launch argument of its own."""
    positional: bool = False


def option(default: Any, help: str, metavar: str | None = None, **details: Any) -> Any:
    """A field of `RunOptions`. `details` are the other fields of `Declaration`."""
    if default is True:
        raise TypeError("A switch is off by default. Call it no_<name>, and default to False.")
    return field(default=default, metadata={"declaration": Declaration(help, metavar, **details)})
