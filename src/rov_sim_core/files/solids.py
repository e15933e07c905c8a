"""The simple shapes of parts and structures."""

from collections.abc import Mapping
from typing import Any

from rov_sim_core.files.fields import Block, FieldError, Positive


class Cylinder(Block):
    """Centered on its position, with its axis along its own z."""

    radius: Positive
    """In metres."""
    length: Positive
    """In metres."""


class Sphere(Block):
    """Centered on its position."""

    radius: Positive
    """In metres."""


def units_into_mesh(data: Any) -> Any:
    """`units` may stand beside `mesh`, so that a path and its unit fit on one line."""
    if not isinstance(data, Mapping) or data.get("units") is None:
        return data
    mesh = data.get("mesh")
    if mesh is None:
        raise FieldError("goes with a mesh. Other shapes are in metres", "units")
    keys = dict(mesh) if isinstance(mesh, Mapping) else {"file": mesh}
    if keys.get("units") not in (None, data["units"]):
        raise FieldError("the mesh has other units of its own. Keep one", "units")
    return {**data, "mesh": keys | {"units": data["units"]}, "units": None}
