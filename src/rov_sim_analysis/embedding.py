"""A plot inside one of our pages."""

from plotly.graph_objects import Figure


def embedded(figure: Figure, with_library: bool = True) -> str:
    """Without the buttons that lead off the page, one of which would upload its data."""
    config = {"displaylogo": False, "showSendToCloud": False}
    return str(figure.to_html(full_html=False, include_plotlyjs=with_library, config=config))
