"""Fills in the pages of `templates/`. Each is one file that loads nothing else, and shows users' text as text."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from plotly.graph_objects import Figure
from plotly.offline import get_plotlyjs

COLORS = ("#1f6fb2", "#d9730d", "#19806b", "#a23b9c", "#b3261e", "#6b6b6b")
"""For things that are set side by side."""


def render(template: str, **content: Any) -> str:
    """Plotly reads tags in a figure's labels, so whoever makes the figure escapes users' text in it."""
    return _environment().get_template(template).render(content, plotly_js=Markup(get_plotlyjs()))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("rov_sim_analysis"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"plot": _plot, "formatted": format}
    return environment


def _plot(figure: Figure) -> Markup:
    """Without the buttons that lead off the page, one of which would upload its data."""
    config = {"displaylogo": False, "showSendToCloud": False}
    return Markup(figure.to_html(full_html=False, include_plotlyjs=False, config=config))
