"""Gives a command the options that `RunOptions` declares."""

from collections.abc import Callable
from dataclasses import Field
from functools import wraps
from inspect import Parameter, signature
from typing import Annotated, Any, get_origin

from typer import Argument, Option

from rov_sim.planning.declaration import Declaration, Scope
from rov_sim.planning.options import RunOptions, declarations

Command = Callable[..., None]


def with_session_options(scopes: list[Scope] | None = None) -> Callable[[Command], Command]:
    """They stand in for the command's `options` parameter: those of these scopes, in this order; or else all."""
    declared = list(declarations())
    if scopes:
        declared = [(field, own) for scope in scopes for field, own in declared if own.scope is scope]

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_options(**given: Any) -> None:
            values: dict[str, Any] = {}
            for field, _ in declared:
                value = given.pop(field.name)
                values[field.name] = tuple(value or ()) if _is_repeated(field) else value
            command(options=RunOptions(**values), **given)

        parameters: list[Parameter] = []
        for parameter in signature(command).parameters.values():
            if parameter.name == "options":
                parameters += [_parameter(field, own) for field, own in declared]
            else:
                parameters.append(parameter)
        with_options.__signature__ = signature(command).replace(parameters=parameters)  # type: ignore[attr-defined]
        return with_options

    return decorate


def _is_repeated(field: Field[Any]) -> bool:
    return get_origin(field.type) is tuple


def _parameter(field: Field[Any], declaration: Declaration) -> Parameter:
    if declaration.positional:
        info = Argument(help=declaration.help)
    else:
        info = Option("--" + field.name.replace("_", "-"), metavar=declaration.metavar, help=declaration.help)
    kind, default = (list[str] | None, None) if _is_repeated(field) else (field.type, field.default)
    return Parameter(field.name, Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, info])
