"""The look that every figure shares, and the one way to show a figure."""

from base64 import b64encode
from html import escape
from io import BytesIO
from typing import Any

from IPython.display import Image, display
from matplotlib.figure import Figure

# The Okabe-Ito palette, which stays distinct under the common forms of colour blindness.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, GREY, INK = "#CC79A7", "#56B4E9", "#8A8A8A", "#222222"

_DPI = 120


def canvas(title: str, size: tuple[float, float] = (7.5, 4.0), **grid: Any) -> tuple[Figure, Any]:
    """Return a figure whose `title` states its point, and its axes (`grid` as for subplots)."""
    figure = Figure(figsize=size, layout="constrained", facecolor="white")
    figure.suptitle(title, x=0.01, ha="left", fontweight="bold", color=INK, parse_math=False)
    axes = figure.subplots(**grid)
    for panel in figure.axes:
        panel.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _png(figure: Figure) -> bytes:
    buffer = BytesIO()
    figure.savefig(buffer, format="png", dpi=_DPI, metadata={"Software": None})
    return buffer.getvalue()


def _width(figure: Figure) -> int:
    return round(figure.get_figwidth() * 96)


def to_html(figure: Figure, alt: str) -> str:
    data = f"data:image/png;base64,{b64encode(_png(figure)).decode()}"
    return f'<img src="{data}" width="{_width(figure)}" alt="{escape(alt)}">'


def show(figure: Figure, alt: str) -> None:
    """Display `figure`, with `alt` for screen readers and for plain-text views."""
    image = Image(_png(figure), width=_width(figure), alt=alt)
    data, metadata = image._repr_mimebundle_()
    display({**data, "text/plain": alt}, metadata=metadata, raw=True)


def show_widget(widget: Any, fallback: str) -> None:
    """Display `widget`, or `fallback` where the notebook is read without a kernel."""
    display(widget._repr_mimebundle_() | {"text/plain": fallback}, raw=True)
