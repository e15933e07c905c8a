"""What parts and structures have in common: a shape in a place."""

from collections.abc import Mapping
from typing import Any, ClassVar

from pydantic import model_validator

from rov_sim_core.fields import ORIGIN, Block, Color, FieldError, Label, Positive, Size, Vector
from rov_sim_files.mesh import TriangleMesh, Units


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


SHAPES = ("box_m", "cylinder_m", "sphere_m", "mesh")


class Shaped(Block):
    SHAPE_KEYS: ClassVar[tuple[str, ...]] = SHAPES

    name: Label
    """Its name in messages and reports."""
    position_m: Vector = ORIGIN
    """Of its shape's origin."""
    rpy_deg: Vector = ORIGIN
    """Its attitude."""
    color: Color | None = None
    """Red, green and blue. If left out: a mesh's own colours, or a plain one."""
    box_m: Size | None = None
    """The sides of a box centered on its position."""
    cylinder_m: Cylinder | None = None
    """A cylinder."""
    sphere_m: Sphere | None = None
    """A sphere."""
    mesh: TriangleMesh | None = None
    """A mesh or CAD file, or just its path."""
    units: Units | None = None
    """The mesh's."""

    @property
    def shape_key(self) -> str | None:
        """The key that gives its shape, if any does."""
        return next((key for key in self.SHAPE_KEYS if getattr(self, key) is not None), None)

    @model_validator(mode="before")
    @classmethod
    def _take_units(cls, data: Any) -> Any:
        return units_into_mesh(data)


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
