"""Cheaper forms of two standard decorators, for what is made anew on every tick."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from typing_extensions import dataclass_transform
else:
    from typing import dataclass_transform

Class = TypeVar("Class")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def per_tick(cls: type[Class]) -> type[Class]:
    """Frozen for mypy alone: one that is frozen at run time takes four times as long to make."""
    return dataclass(cls)


class on_first_use(cached_property[Class]):  # noqa: N801
    """`cached_property` without the lock that it takes in Python 3.11."""

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        if instance is None:
            return self
        value = instance.__dict__[self.attrname] = self.func(instance)
        return value
