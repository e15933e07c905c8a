"""Mends what is safe to mend in a mesh, and says what it did."""

from collections import Counter
from dataclasses import replace

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from scipy.spatial import cKDTree

from rov_sim_core.arrays import Array, Indices, Mask
from rov_sim_geometry.solids.projection import windings
from rov_sim_geometry.solids.solid import Solid, area_vectors, areas

SAME_POINT = 1e-6
"""Corners closer than this share of the mesh's size are one."""
SMALL_HOLES = 0.002
"""Holes are closed if together they are less than this share of their shell's area."""

Repairs = Counter[str]
"""How many times each thing was done, by a phrase with {} for the number."""


def repaired(solid: Solid, repairs: Repairs) -> Solid:
    """With its faces outwards, and `closed` and `inner` set."""
    vertices, faces = _welded(solid.vertices, solid.faces)
    size = float(np.ptp(vertices, axis=0).max())
    flat = areas(vertices[faces]) <= (1e-7 * size) ** 2
    repairs["removed {} triangle(s) with no area"] += int(flat.sum())
    faces = _without_repeats(faces[~flat], repairs)
    if not len(faces):
        return replace(solid, vertices=vertices, faces=faces, closed=False)
    turned = _against_neighbours(faces)
    repairs["turned {} triangle(s) that faced the other way from their neighbours"] += int(turned.sum())
    faces[turned] = faces[turned, ::-1]
    vertices, faces = _small_holes_closed(vertices, faces, repairs)
    mended = replace(solid, vertices=vertices, faces=faces, closed=not len(_rim(faces)))
    return _facing_out(mended, repairs) if mended.closed else mended


def shells(faces: Indices) -> Indices:
    """For each face, a number that it shares with all that it is joined to by edges."""
    edges = np.unique(_edge_keys(faces)[0], return_inverse=True)[1]
    joined = _groups(len(faces) + int(edges.max()) + 1, np.repeat(np.arange(len(faces)), 3), len(faces) + edges)
    return np.unique(joined[: len(faces)], return_inverse=True)[1]


def by_label(labels: Indices) -> list[Indices]:
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])


def _groups(count: int, first: Indices, second: Indices) -> Indices:
    graph = coo_matrix((np.ones(len(first), bool), (first, second)), (count, count))
    return np.asarray(connected_components(graph, directed=False)[1], dtype=np.int64)


def _welded(vertices: Array, faces: Indices) -> tuple[Array, Indices]:
    used, faces = np.unique(faces, return_inverse=True)
    distinct, same = np.unique(vertices[used] + 0.0, axis=0, return_inverse=True)
    close = cKDTree(distinct).query_pairs(SAME_POINT * np.ptp(distinct, axis=0).max(), output_type="ndarray")
    _, first, label = np.unique(_groups(len(distinct), *close.T), return_index=True, return_inverse=True)
    return distinct[first], label[same.ravel()][faces.reshape(-1, 3)]


def _without_repeats(faces: Indices, repairs: Repairs) -> Indices:
    """A face and its reverse both stay where two solids touch, but not in a mesh that is two-sided all over."""
    lowest_first = np.take_along_axis(faces, (faces.argmin(axis=1)[:, None] + np.arange(3)) % 3, axis=1)
    kept = np.unique(lowest_first, axis=0, return_index=True)[1]
    either_way = np.unique(np.sort(faces, axis=1), axis=0, return_index=True)[1]
    kept = either_way if 2 * len(either_way) == len(kept) else kept
    if len(kept) < len(faces) and len(_rim(faces[kept])) > len(_rim(faces)):
        return faces  # they belong to different shells that lie against each other
    repairs["removed {} repeated triangle(s)"] += len(faces) - len(kept)
    return faces[np.sort(kept)]


def _edge_keys(faces: Indices) -> tuple[Indices, Mask]:
    """For each side of each face: a number for its edge, and whether it runs from the lower corner."""
    start = faces.ravel()
    end = np.roll(faces, -1, axis=1).ravel()
    return np.minimum(start, end) * (int(faces.max()) + 1) + np.maximum(start, end), start < end


def _against_neighbours(faces: Indices) -> Mask:
    """The fewest faces to turn so that neighbours agree. Each face has two nodes: as it is, and turned."""
    keys, rising = _edge_keys(faces)
    count = len(faces)
    order = np.argsort(keys, kind="stable")
    _, starts, sharing = np.unique(keys[order], return_index=True, return_counts=True)
    one = order[starts[sharing == 2]]
    other = order[starts[sharing == 2] + 1]
    partner = other // 3 + count * (rising[one] == rising[other])
    groups = _groups(2 * count, np.r_[one // 3, one // 3 + count], np.r_[partner, (partner + count) % (2 * count)])
    unturned = np.bincount(groups[:count], minlength=2 * count)
    stays, turns = groups[:count], groups[count:]
    return (unturned[turns] > unturned[stays]) | ((unturned[turns] == unturned[stays]) & (turns < stays))


def _rim(faces: Indices) -> Indices:
    """A side, counted through the faces, for each edge that is not run as often one way as the other."""
    keys, rising = _edge_keys(faces)
    edge = np.unique(keys, return_inverse=True)[1]
    sense = np.where(rising, 1, -1)
    unmatched = np.flatnonzero(np.bincount(edge, sense)[edge] * sense > 0)
    return unmatched[np.unique(edge[unmatched], return_index=True)[1]]


def _small_holes_closed(vertices: Array, faces: Indices, repairs: Repairs) -> tuple[Array, Indices]:
    if not len(rim := _rim(faces)):
        return vertices, faces
    start = faces.ravel()[rim]
    end = np.roll(faces, -1, axis=1).ravel()[rim]
    shell = shells(faces)
    hole = np.unique(_groups(len(vertices), start, end)[start], return_inverse=True)[1]
    middles = np.column_stack([np.bincount(hole, axis) for axis in vertices[start].T]) / np.bincount(hole)[:, None]
    fans = np.column_stack([end, start, len(vertices) + hole])
    vertices = np.vstack([vertices, middles])
    whole = np.bincount(shell, areas(vertices[faces]))
    small = (np.bincount(shell[rim // 3], areas(vertices[fans]), len(whole)) <= SMALL_HOLES * whole)[shell[rim // 3]]
    repairs["closed {} small hole(s) or crack(s)"] += len(np.unique(hole[small]))
    return vertices, np.vstack([faces, fans[small]])


def _facing_out(solid: Solid, repairs: Repairs) -> Solid:
    """A shell that faces inwards is a hollow if it lies in another that faces outwards, and is otherwise inside out."""
    near = solid.corners - solid.vertices.mean(axis=0)
    faces = solid.faces.copy()
    members = by_label(shells(faces))
    volumes = np.array([np.sum(near[own, 0] * area_vectors(near[own])) for own in members])
    lower, upper = (np.array([pick(near[own], axis=(0, 1)) for own in members]) for pick in (np.min, np.max))
    flipped = volumes < 0
    inner = np.zeros(len(members), bool)
    for index in np.argsort(-np.abs(volumes)):
        around = np.flatnonzero((lower < lower[index]).all(axis=1) & (upper > upper[index]).all(axis=1))
        probes = near[members[index][:: max(len(members[index]) // 20, 1)], 0]
        for outer in around[np.argsort(np.abs(volumes[around]))]:
            if windings(probes, near[members[outer]]).all():
                inner[index] = True
                if (volumes[outer] > 0) != flipped[outer]:
                    flipped[index] = flipped[outer]
                break
    inner_faces = np.zeros(len(faces), bool)
    for own, flip, within in zip(members, flipped, inner, strict=True):
        inner_faces[own] = within
        if flip:
            faces[own] = faces[own, ::-1]
    repairs["turned {} shell(s) that faced inwards"] += int(flipped.sum())
    return replace(solid, faces=faces, inner=inner_faces)
