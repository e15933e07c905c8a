"""pydantic's faults, in words that say what to do."""

import re

from pydantic_core import ErrorDetails

from rov_sim_core.errors import suggest
from rov_sim_core.fields import FieldError, Place


def explain(fault: ErrorDetails) -> tuple[Place, str]:
    place = fault["loc"]
    value = fault["input"]
    context = fault.get("ctx", {})
    shown = "nothing" if value is None else repr(value)[:60]
    cause = context.get("error")
    if isinstance(cause, FieldError):
        return (*place, *cause.place), str(cause)
    match fault["type"]:
        case "missing":
            return place[:-1], f"{place[-1]} is missing. Add it here"
        case "literal_error":
            choices = re.findall(r"[\w-]+", context["expected"].replace(" or ", " "))
            return place, f"{shown} is not valid here. {suggest(value, choices)}"
        case "float_parsing" | "float_type":
            comma = isinstance(value, str) and re.fullmatch(r"-?[\d.]+,[\d.,]+", value)
            advice = "Write decimals with a point, and no thousands separator" if comma else "The unit is in the key"
            return place, f"expected a number, not {shown}. {advice if isinstance(value, str) else ''}".strip()
        case "model_type" | "dict_type":
            advice = "Check the indentation below it" if value is None else "Write them as {key: value, ...}"
            return place, f"expected keys and values, not {shown}. {advice}"
        case "tuple_type":
            return place, f"expected a list, not {shown}. Start each item with `- `, or put them in [ ]"
        case "string_type":
            advice = "Fill it in, or remove it" if value is None else "Put it in quotes"
            return place, f"expected text, not {shown}. {advice}"
        case "too_long":
            return place, f"too many items: the limit is {context['max_length']}"
        case "too_short":
            return place, f"too few items: it needs at least {context['min_length']}"
        case _:
            rule = re.sub(r"^(Input|String) should", "must", fault["msg"])
            return place, f"{rule}, not {shown}"
