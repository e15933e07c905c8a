"""STEP to binary glTF, in metres, by Open CASCADE."""

import io
import os
import sys
from pathlib import Path

import cascadio
import trimesh


def main(source: str, result: Path) -> int:
    def convert(deflection_mm: float, angle_rad: float) -> bytes:
        cascadio.step_to_glb(source, str(result), tol_linear=deflection_mm, tol_angular=angle_rad)
        return result.read_bytes() if result.exists() else b""

    # A coarse pass finds the size. A fixed deflection of 1 mm would make a 40 mm part 5 % too small.
    coarse = convert(10.0, 0.6)
    scene = trimesh.load_scene(io.BytesIO(coarse), "glb") if coarse else None
    if scene is None or scene.is_empty:
        result.write_text("no solid or surface can be read from it. Export it again, as STEP AP214 or AP242.")
        return 2
    convert(float(scene.extents.max()) * 1000 / 2000, 0.2)
    return 0


if __name__ == "__main__":
    sys.exit(main(os.fsdecode(sys.stdin.buffer.read()), Path(sys.argv[1])))
