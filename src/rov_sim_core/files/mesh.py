"""A triangle mesh in a site file, read from STL, OBJ, PLY or glTF."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, ValidationInfo, model_validator

from rov_sim_core.arrays import Array
from rov_sim_core.files.document import folder_of
from rov_sim_core.files.fields import Block, Count, FieldError

MOST_TRIANGLES = 50_000
MOST_BYTES = 50_000_000
SUFFIXES = (".stl", ".obj", ".ply", ".glb")
METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}
_LARGEST_WITHOUT_UNITS_M = 100.0


class TriangleMesh(Block):
    """Tethers touch its triangles. Vehicles collide with the convex hull of each connected piece."""

    file: None = None
    """An STL, OBJ, PLY or binary glTF file with z up. It is read on loading, into the two lists below."""
    units: Literal["m", "cm", "mm", "in", "ft"] | None = None
    """Of its coordinates. Metres, if left out."""
    vertices: Annotated[tuple[tuple[float, float, float], ...], Field(max_length=3 * MOST_TRIANGLES)] = ()
    """Corners."""
    triangles: Annotated[tuple[tuple[Count, Count, Count], ...], Field(max_length=MOST_TRIANGLES)] = ()
    """Three corners each, counted from 0."""

    @property
    def vertices_m(self) -> Array:
        return np.array(self.vertices) * METRES[self.units or "m"]

    @model_validator(mode="before")
    @classmethod
    def _read_file(cls, data: Any, info: ValidationInfo) -> Any:
        content = {"file": data} if isinstance(data, str | os.PathLike) else data
        if not isinstance(content, Mapping) or content.get("file") is None:
            return content
        return {**content, "file": None} | _read(folder_of(info) / str(content["file"]))

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.triangles:
            raise FieldError("has no triangles. Name a `file` that holds some")
        if np.max(self.triangles) >= len(self.vertices):
            raise FieldError(f"names a corner that is not there. Count from 0 to {len(self.vertices) - 1}", "triangles")
        size_m = float(np.ptp(self.vertices_m, axis=0).max())
        if self.units is None and size_m > _LARGEST_WITHOUT_UNITS_M:
            raise FieldError(f"this is {size_m:.0f} m long. Add `units: mm` if it was drawn so, or else `units: m`")
        return self


def _read(path: Path) -> dict[str, Any]:
    import trimesh

    if path.suffix.lower() not in SUFFIXES:
        raise FieldError(f"{path.name} is not a mesh that can be read. Export it as one of: {', '.join(SUFFIXES)}")
    if not path.is_file():
        raise FieldError(f"there is no file {path}. A path starts from the folder of the file that names it")
    if path.stat().st_size > MOST_BYTES:
        raise FieldError(f"{path} is larger than the limit of {MOST_BYTES // 10**6} MB. Simplify it")
    try:
        loaded = trimesh.load_mesh(path, skip_materials=True)
        mesh = trimesh.Trimesh(loaded.vertices, loaded.faces)  # which joins equal corners
        mesh.update_faces(mesh.nondegenerate_faces())
    except Exception as error:  # each of trimesh's readers fails in its own way
        raise FieldError(f"{path} cannot be read as a mesh ({str(error)[:80]}). Export it again") from None
    if len(mesh.faces) > MOST_TRIANGLES:
        raise FieldError(f"{path} has {len(mesh.faces):,} triangles; the limit is {MOST_TRIANGLES:,}. Simplify it")
    return {"vertices": mesh.vertices.tolist(), "triangles": mesh.faces.tolist()}
