"""The parts of a page that loads nothing else."""

from collections.abc import Iterable
from html import escape

from plotly.graph_objects import Figure

_STYLE = """
body { font: 15px/1.45 sans-serif; margin: 2em auto; padding: 0 1.5em; max-width: 76em; color: #1c2329 }
table { border-collapse: collapse; margin: 1em 0 } tr { border-bottom: 1px solid #e2e6ea }
td, th { text-align: left; padding: .25em 1.6em .25em 0; font-variant-numeric: tabular-nums; overflow-wrap: anywhere }
th, p { font-weight: normal; color: #56626c } li { color: #8a4b00 } h2 { font-size: 1.15em; margin: 1.6em 0 0 }
"""


def page(title: str, about: str, warnings: Iterable[str], body: str) -> str:
    """All but `body` is text."""
    listed = "".join(f"<li>{escape(text)}</li>" for text in warnings)
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{escape(title)}</title><style>{_STYLE}</style>'
        f"<h1>{escape(title)}</h1><p>{escape(about)}</p><ul>{listed}</ul>{body}"
    )


def table(heads: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """Of text."""
    lines = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in rows)
    top = "".join(f"<th>{escape(head)}</th>" for head in heads)
    return f"<table><tr>{top}</tr>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"


def embedded(figure: Figure, with_library: bool = True) -> str:
    """Without the buttons that lead off the page, one of which would upload its data."""
    config = {"displaylogo": False, "showSendToCloud": False}
    return str(figure.to_html(full_html=False, include_plotlyjs=with_library, config=config))
