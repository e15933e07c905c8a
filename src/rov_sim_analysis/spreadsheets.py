"""What the writers of tables share."""

from typing import Any

from rov_sim_core.errors import ScenarioError


def parquet_library() -> Any:
    try:
        import pyarrow.parquet
    except ImportError:
        raise ScenarioError("Writing Parquet needs pyarrow. Run: pip install '.[logs]'") from None
    return pyarrow


def as_text(text: str) -> str:
    """A spreadsheet would run what starts like a formula, unless an apostrophe comes first."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r")) else text
