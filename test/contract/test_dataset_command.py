import json

import numpy as np
import pytest
from PIL import Image
from pycocotools.coco import COCO
from pytest import approx
from scipy.spatial.transform import Rotation

from commands import result_of, rov_sim

SMALL = ("--size", "200x150", "--count")


def files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


@pytest.fixture(scope="module")
def rendered(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sets") / "my set"
    return folder, result_of("dataset", "pool", "-o", folder, *SMALL, 12, "--seed", 4)


@pytest.mark.xdist_group("dataset")
def test_pycocotools_reads_it_and_its_boxes_masks_and_ranges_agree_with_the_site(rendered):
    folder, result = rendered
    coco, buoys = COCO(folder / "annotations.json"), 0
    assert (len(coco.imgs), len(coco.anns)) == (12, result["annotations"])
    for box in coco.anns.values():
        image = coco.imgs[box["image_id"]]
        mask, range_mm = (
            np.array(Image.open(folder / image["file_name"].replace("images", kind))) for kind in ("masks", "ranges")
        )
        own = mask == box["category_id"]
        assert np.array_equal(coco.annToMask(box), own)
        (top, left), (bottom, right) = np.argwhere(own).min(axis=0), np.argwhere(own).max(axis=0)
        assert (box["bbox"], box["area"]) == ([left, top, right - left + 1, bottom - top + 1], own.sum())
        if coco.cats[box["category_id"]]["name"] == "buoy":  # a ball of 0.15 m at (5, -2, -2.7)
            rays = (
                np.column_stack([np.argwhere(own)[:, ::-1], np.ones(own.sum())])
                @ np.linalg.inv(coco.dataset["info"]["camera_matrix"]).T
            )
            rays = Rotation.from_quat(image["quaternion_xyzw"]).apply(rays[:, [2, 0, 1]] * [1, -1, -1])
            points = image["position_m"] + rays * (range_mm[own] / 1000 / np.linalg.norm(rays, axis=1))[:, None]
            assert np.linalg.norm(points - [5, -2, -2.7], axis=1) == approx(0.15, abs=0.008)
            buoys += 1
    assert buoys
    for key in ("water_type", "sun_deg", "lamps", "position_m"):
        assert len({json.dumps(image[key]) for image in coco.imgs.values()}) > 2


@pytest.mark.xdist_group("dataset")
def test_the_seed_decides_every_byte(rendered, tmp_path):
    result_of("dataset", "-o", tmp_path, *SMALL, 3, "--seed", 4)
    same, before = files(tmp_path), files(rendered[0])
    assert all(content == before[path] for path, content in same.items() if path.suffix == ".png")
    assert "--force" in rov_sim("dataset", "-o", tmp_path).stderr
    result_of("dataset", "-o", tmp_path, *SMALL, 2, "--seed", 5, "--force", "--target", "hoop", "--keep", "water")
    assert len(files(tmp_path)) == 7
    assert all(content != same[path] for path, content in files(tmp_path).items())
    assert {image["water_type"] for image in json.loads((tmp_path / "annotations.json").read_text())["images"]} == {
        "pool"
    }


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--target", "bouy"], "Did you mean buoy?"),
        (["--size", "640"], "like 640x480"),
        (["--count", "0"], "from 1 to"),
    ],
)
def test_a_bad_order_is_refused_and_nothing_is_written(tmp_path, options, said):
    done = rov_sim("dataset", "-o", tmp_path / "set", *options)
    assert (done.returncode, said in done.stderr, list(tmp_path.iterdir())) == (2, True, [])


def test_other_peoples_files_are_never_replaced(tmp_path):
    (tmp_path / "images").mkdir()
    (tmp_path / "images/holiday.png").write_text("mine")
    assert "not a data set of ours" in rov_sim("dataset", "-o", tmp_path, "--force").stderr
