"""What the water makes of a set of parts. Each result is cached."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rov_sim_core import frames
from rov_sim_core.arrays import Array
from rov_sim_files.importing import Keys
from rov_sim_geometry.solids.solid import Spread, volume_of
from rov_sim_import.cache import cached
from rov_sim_import.parts import PlacedPart

MOST_CELLS = 2000


def buoyancy_of(parts: list[PlacedPart], size_m: Array, notes: list[str]) -> tuple[Array, Array, Array]:
    """Each part's volume and its center, and the cells of all. What two share belongs to the larger."""
    whole = [volume_of(one.displacing).amount if one.closed else 0.0 for one in parts]
    order = sorted(range(len(parts)), key=lambda index: -whole[index])

    def work(progress: Callable[[float], None]) -> Keys:
        for across in (8, 4, 2, 1):
            found = {}
            for done, index in enumerate(order):
                found[index] = parts[index].displaced([parts[i] for i in order[:done]], size_m / across)
                progress(done / len(order))
            volumes, centers, cells = zip(*(found[index] for index in range(len(parts))), strict=True)
            if sum(map(len, cells)) <= MOST_CELLS:
                break
        joined = np.vstack(cells)
        return {"volumes": np.array(volumes), "centers": np.array(centers), "cells": joined[joined[:, 6] > 0]}

    inputs: list[Any] = [size_m]
    for one in parts:
        inputs += [one.position, one.rotation, one.stated_volume_m3, one.part.flooded, one.solids and one.material]
    result = cached("Working out the buoyancy", inputs, work)
    for one, alone, volume in zip(parts, whole, result["volumes"], strict=True):
        if one.stated_volume_m3 is None and volume < 0.95 * alone:
            notes.append(
                f"{1 - volume / alone:.0%} of {one.part.name} lies inside something else, and adds no buoyancy"
            )
    return result["volumes"], result["centers"], result["cells"]


def patches_of(parts: list[PlacedPart]) -> tuple[Array, Array]:
    corners = np.concatenate([one.placed for one in parts])
    coefficients = np.repeat([one.drag_coefficient for one in parts], [len(one.placed) for one in parts])

    def work(progress: Callable[[float], None]) -> Keys:
        from rov_sim_geometry.solids.patches import drag_patches

        return dict(zip(("boxes", "areas"), drag_patches(corners, coefficients, progress), strict=True))

    result = cached("Working out the drag", [corners, coefficients], work)
    digits = 6 - int(np.log10(result["areas"].max(initial=1e-30)))  # which keeps a bag's manifest small
    return result["boxes"].round(9), result["areas"].round(digits)


def added_mass_of(parts: list[PlacedPart], derived: Keys) -> Array:
    """For water of unit density. The water in a flooded part goes along with it."""

    def work(progress: Callable[[float], None]) -> Keys:
        from rov_sim_geometry.solids.panel_method import added_mass
        from rov_sim_geometry.solids.skin import union_panels, wrapped_panels

        panels, gap_m = (
            union_panels([solid.moved(one.position, one.rotation) for one in parts for solid in one.solids]),
            0.0,
        )
        if panels is None:
            panels, gap_m = wrapped_panels(np.concatenate([one.placed for one in parts]))
        matrix = added_mass(panels, 1.0, progress)
        values, vectors = np.linalg.eigh((matrix + matrix.T) / 2)
        return {"matrix": vectors * np.maximum(values, 0.0) @ vectors.T, "gap_m": gap_m}

    result = cached("Working out the added mass", [one.placed for one in parts], work)
    if result["gap_m"]:
        derived["notes"].append(
            "the meshes are open or too intricate for the panel method, so the added mass is that of a skin "
            f"wrapped round them, which closes gaps under {1000 * result['gap_m']:.0f} mm"
        )
    matrix = np.array(result["matrix"])
    for one in parts:
        if one.part.flooded and one.closed:
            whole, material = volume_of(one.placed), one.stated_volume_m3
            material = volume_of(one.material).amount if material is None else material
            water = Spread(max(whole.amount - material, 0.0), whole.center, whole.covariance)
            matrix += frames.rigid_mass_matrix(water.amount, water.center, water.inertia)
    return matrix
