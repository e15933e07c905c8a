"""Building blocks of the schemas."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import pairwise
from typing import Annotated, Any, ClassVar, get_args

import numpy as np
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from rov_sim_core.errors import suggest

Place = tuple[str | int, ...]
LARGEST_NUMBER = 1e15
LONGEST_DIVE_S = 8 * 3600.0


class FieldError(ValueError):
    """A fault at `place` below the mapping or value being checked."""

    def __init__(self, message: str, *place: str | int) -> None:
        super().__init__(message)
        self.place: Place = place


class Block(BaseModel):
    """A mapping in a file. It is immutable, and an unknown key is an error."""

    # Every process of a session loads these, so each is built only if it is used on its own, and the
    # keys' docstrings are read only for the reference.
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        defer_build=True,
        use_attribute_docstrings="ROV_SIM_DESCRIBE_KEYS" in os.environ,
    )

    ASSUMED: ClassVar[tuple[str, ...]] = ()
    """The keys that get an estimate or a usual value if they are left out, which `check` reports."""

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, data: Any) -> Any:
        return cls.refuse_unknown_keys(data)

    @classmethod
    def refuse_unknown_keys(cls, data: Any) -> Any:
        if isinstance(data, Mapping):
            for key in data:
                if key not in cls.model_fields:
                    raise FieldError(f"unknown key. {suggest(key, cls.model_fields)}", str(key))
        return data

    def assume(self, **values: object) -> None:
        """Fill in those of these keys that were left out. They are then stored in bags like any other."""
        self.__dict__.update({key: value for key, value in values.items() if key not in self.model_fields_set})

    def assumed(self) -> dict[str, Any]:
        """The keys that say what the water does, that were left out, with the values that they were given."""
        return {key: getattr(self, key) for key in self.ASSUMED if key not in self.model_fields_set}

    def one_of(self, *keys: str) -> str:
        """Which of `keys` is given. Exactly one must be."""
        given = [key for key in keys if getattr(self, key) is not None]
        if len(given) > 1:
            raise FieldError(f"give either {given[0]} or {given[1]}, not both", given[1])
        if not given:
            raise FieldError(f"needs one of: {', '.join(keys)}")
        return given[0]


def by_type(choices: Any, example: str) -> BeforeValidator:
    """For a union of blocks that `type` tells apart, so that a fault is reported against the one that was meant."""
    models = {get_args(model.model_fields["type"].annotation)[0]: model for model in get_args(choices)}

    def pick(data: Any) -> Any:
        if isinstance(data, Block):
            return data
        if not isinstance(data, Mapping):
            raise FieldError(f"expected keys and values, such as {example}")
        if "type" not in data:
            if near := [str(key) for key in data if suggest(key, ["type"]).startswith("Did")]:
                raise FieldError("unknown key. Did you mean type?", near[0])
            raise FieldError(f"type is missing. Choose from: {', '.join(models)}")
        if not isinstance(data["type"], str) or data["type"] not in models:
            raise FieldError(f"{str(data['type'])[:60]!r} is not valid here. Choose from: {', '.join(models)}", "type")
        return models[data["type"]].model_validate(data)

    return BeforeValidator(pick)


def listed(value: Any) -> Any:
    """One mapping may stand for a list of one."""
    return [value] if isinstance(value, Mapping) else value


@contextmanager
def below(*place: str | int) -> Iterator[None]:
    """Faults that are raised inside lie under this place."""
    try:
        yield
    except FieldError as error:
        raise FieldError(str(error), *place, *error.place) from None


def refuse_unknown(name: str | None, names: Iterable[str], what: str, *place: str | int) -> None:
    if name is not None and name not in (known := list(names)):
        raise FieldError(f"there is no {what} called {name[:60]!r}. {suggest(name, known)}", *place)


def refuse_repeats(values: Iterable[object], list_key: str, key: str) -> None:
    seen: Counter[object] = Counter()
    for index, value in enumerate(values):
        seen[value] += 1
        if value is not None and seen[value] > 1:
            raise FieldError(f"{value} is used twice. Each needs its own {key}", list_key, index, key)


def check_columns(block: Block, rising: str, *others: str) -> None:
    first = getattr(block, rising)
    for index, (before, after) in enumerate(pairwise(first), start=1):
        if after <= before:
            raise FieldError(f"{after:g} follows {before:g}. List the rows in rising order", rising, index)
    for key in others:
        column = getattr(block, key)
        if column is not None and len(column) != len(first):
            raise FieldError(f"has {len(column)} values, but {rising} has {len(first)}. Give one for each", key)


def _number(value: Any) -> Any:
    if isinstance(value, bool):
        raise FieldError(f"expected a number, not {str(value).lower()}")
    if isinstance(value, int | float) and LARGEST_NUMBER < abs(value) < float("inf"):
        raise FieldError(f"too large: numbers stop at {LARGEST_NUMBER:g}")
    return value


def of_length(length: int, example: str = "") -> Callable[[Any], Any]:
    def check(value: Any) -> Any:
        items = value.tolist() if isinstance(value, np.ndarray) else value
        if not isinstance(items, list | tuple):
            raise FieldError(f"expected a list of {length} numbers, such as [{example or ', '.join('0' * length)}]")
        if len(items) != length:
            hint = ". Write decimals with a point" if len(items) > length else ""
            raise FieldError(f"expected {length} numbers, but there are {len(items)}{hint}")
        return items

    return check


def _square(size: int) -> Callable[[Any], Any]:
    def expand(value: Any) -> Any:
        rows = value.tolist() if isinstance(value, np.ndarray) else value
        wrong = FieldError(f"expected {size} numbers for the diagonal, or {size} rows of {size}")
        if not isinstance(rows, list | tuple) or len(rows) != size:
            raise wrong
        if not any(isinstance(row, list | tuple) for row in rows):
            return [[entry if i == j else 0.0 for j in range(size)] for i, entry in enumerate(rows)]
        if not all(isinstance(row, list | tuple) and len(row) == size for row in rows):
            raise wrong
        return rows

    return expand


def _positive_diagonal(matrix: Any) -> Any:
    for i, entries in enumerate(matrix):
        if entries[i] < 0:
            raise FieldError(
                f"{entries[i]:g} is negative. Give positive magnitudes: "
                "for derivatives printed with a minus sign, change every sign",
                i,
            )
    return matrix


def _not_zero(vector: Any) -> Any:
    if np.linalg.norm(vector) < 1e-9:
        raise FieldError("a direction cannot be zero. Forward is [1, 0, 0]")
    return vector


def _rising(values: Any) -> Any:
    if values[0] >= values[1]:
        raise FieldError("give the lower limit first, then a higher one")
    return values


def _spelled(pattern: str, rule: str) -> AfterValidator:
    def check(name: str) -> str:
        if not re.fullmatch(pattern, name):
            raise FieldError(f"{name[:70]!r} cannot be used here. {rule}")
        return name

    return AfterValidator(check)


def square(values: Any) -> "Matrix":
    return tuple(tuple(map(float, entries)) for entries in values)


def triple(values: Any) -> "Vector":
    x, y, z = map(float, values)
    return x, y, z


Number = Annotated[float, BeforeValidator(_number)]
Positive = Annotated[float, Field(gt=0), BeforeValidator(_number)]
NonNegative = Annotated[float, Field(ge=0), BeforeValidator(_number)]
Fraction = Annotated[float, Field(ge=0, le=1), BeforeValidator(_number)]
Deflection = Annotated[float, Field(ge=-1, le=1), BeforeValidator(_number)]
Compass = Annotated[Number, Field(ge=0, le=360)]
Count = Annotated[int, Field(ge=0), BeforeValidator(_number)]
Vector = Annotated[tuple[Number, Number, Number], BeforeValidator(of_length(3))]
Size = Annotated[tuple[Positive, Positive, Positive], BeforeValidator(of_length(3))]
Color = Annotated[tuple[Fraction, Fraction, Fraction], BeforeValidator(of_length(3))]
Direction = Annotated[Vector, AfterValidator(_not_zero)]
Range = Annotated[tuple[Number, Number], BeforeValidator(of_length(2)), AfterValidator(_rising)]
Matrix = tuple[tuple[Number, ...], ...]
Matrix3 = Annotated[Matrix, BeforeValidator(_square(3)), AfterValidator(_positive_diagonal)]
Matrix6 = Annotated[Matrix, BeforeValidator(_square(6)), AfterValidator(_positive_diagonal)]
Label = Annotated[str, Field(min_length=1, max_length=100), _spelled(r"[^\x00-\x1f\x7f]+", "Keep it on one line")]
TopicName = Annotated[
    str,
    _spelled(
        r"[A-Za-z][A-Za-z0-9_]{0,49}",
        "It becomes part of a ROS name: use up to 50 letters, digits and underscores, starting with a letter",
    ),
]

ORIGIN = (0.0, 0.0, 0.0)
NO_MATRIX = square(np.zeros((6, 6)))
