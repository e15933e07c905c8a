"""Text that is bound for a spreadsheet."""


def as_text(text: str) -> str:
    """A spreadsheet would run what starts like a formula, unless an apostrophe comes first."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r")) else text
