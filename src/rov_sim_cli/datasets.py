"""`dataset`."""

import os
import re
import shutil
from itertools import islice
from pathlib import Path

from rov_sim_analysis.dataset.writing import FOLDERS, INDEX, MOST_IMAGES, Dataset, Order
from rov_sim_cli.output import Report, cannot_write
from rov_sim_core.errors import ScenarioError
from rov_sim_import.progress import progress_bar


def render(order: Order, folder: Path, force: bool, report: Report) -> None:
    """Whole, or not at all."""
    place = folder.resolve()
    draft = place.parent / f".{place.name}.{os.getpid()}"
    try:
        _refuse_overwrite(folder, force)
        dataset = Dataset(order)
        draft.mkdir(parents=True)
        with progress_bar(f"Rendering {order.count:,} images") as progress:
            summary = dataset.write(draft, progress)
        place.mkdir(exist_ok=True)
        for name in FOLDERS:
            shutil.rmtree(place / name, ignore_errors=True)
        for name in (*FOLDERS, INDEX):
            (draft / name).replace(place / name)
    except OSError as error:
        raise cannot_write(folder, error) from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    report.fields |= summary | {"folder": str(place)}
    report.say(f"Wrote {summary['images']:,} images to {folder}, with {summary['annotations']:,} boxes in {INDEX}.")
    report.table((name, str(count)) for name, count in summary["boxes"].items())


def _refuse_overwrite(folder: Path, force: bool) -> None:
    """Even `force` replaces only a data set's own files."""
    if os.path.lexists(folder) and not folder.is_dir():
        raise ScenarioError(f"{folder} is a file. Name a new folder.")
    held = [path.relative_to(folder) for path in islice(folder.rglob("*"), 4 * MOST_IMAGES) if not path.is_dir()]
    ours = (
        path == Path(INDEX) or (str(path.parent) in FOLDERS and re.fullmatch(r"\d{6}\.png", path.name)) for path in held
    )
    if not all(ours) or (held and Path(INDEX) not in held):
        raise ScenarioError(f"{folder} holds files that are not a data set of ours. Name a new folder.")
    if held and not force:
        raise ScenarioError(f"{folder} already holds a data set. Name a new folder, or add --force to replace it.")
