"""The shaders, compiled for just the lights that a picture has."""

from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from rov_sim_viz.cameras.context import opengl
from rov_sim_viz.cameras.haze import BLUE_IN_GREEN

Material = IntEnum("Material", "SOLID SAND TILES SURFACE OPEN_WATER SPECKS LABELS SHADOW")
_SOURCES = {Material.SPECKS: "specks", Material.LABELS: "plain", Material.SHADOW: "plain"}


class Program:
    def __init__(self, material: int, lamps: int, shadows: int, sun_shadow: bool) -> None:
        defines: dict[str, float] = {material.name: material.value for material in Material}
        defines |= {"MATERIAL": int(material), "LAMPS": lamps, "SHADOWS": shadows, "SUN_SHADOW": int(sun_shadow)}
        defines["BLUE_IN_GREEN"] = BLUE_IN_GREEN
        head = "#version 330\n" + "".join(f"#define {name} {value}\n" for name, value in defines.items())
        name = _SOURCES.get(Material(material), "surface")
        vertex, fragment = (head + _source("common") + _source(f"{name}.{stage}") for stage in ("vertex", "fragment"))
        self.handle = opengl().program(vertex_shader=vertex, fragment_shader=fragment)
        self.members = {name: self.handle[name] for name in self.handle}

    def set(self, values: dict[str, Any]) -> None:
        """Those that this program has no use for are left out. Matrices go in as numpy has them."""
        for name in values.keys() & self.members.keys():
            value, member = values[name], self.members[name]
            if isinstance(value, int):
                member.value = value
            else:
                numbers = np.asarray(value, np.float32)
                numbers = numbers.swapaxes(-1, -2) if member.dimension > 4 else numbers
                member.write(numbers.tobytes()[: 4 * member.dimension * member.array_length])


@cache
def program(material: int, lamps: int = 0, shadows: int = 0, sun_shadow: bool = False) -> Program:
    return Program(material, lamps, shadows, sun_shadow)


def _source(name: str) -> str:
    return Path(__file__).with_name(f"{name}.glsl").read_text(encoding="utf-8")
