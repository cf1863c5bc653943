"""Two-dimensional sketches of the worked examples in the debiasing notebook."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Arc

from embedlab.figures.analogies import arrow
from embedlab.figures.style import BLUE, GREEN, GREY, INK, ORANGE, canvas, show


def _half_circle(title: str) -> tuple[Figure, Axes]:
    figure, axes = canvas(title, (7.5, 3.7))
    axes.add_patch(Arc((0, 0), 2, 2, theta2=180, color=GREY, linestyle=":"))
    axes.axvline(0, color=GREY, linewidth=0.8, zorder=0)
    axes.axhline(0, color=GREY, linewidth=0.8, zorder=0)
    axes.text(-0.93, 0.42, "length 1", color=GREY, ha="right")
    axes.set(xlim=(-1.4, 1.4), ylim=(-0.16, 1.18), aspect="equal")
    axes.set(xlabel="bias direction", ylabel="non-bias direction")
    return figure, axes


def projection() -> None:
    """Draw (0.6, 0.8) split into its part along the bias direction and the remainder."""
    figure, axes = _half_circle("A vector is its projection plus a remainder")
    axes.plot([0.6, 0.6, 0], [0, 0.8, 0.8], "--", color=GREY, linewidth=1)
    arrow(axes, (0, 0), (0.6, 0.8), INK)
    arrow(axes, (0, 0), (0.6, 0), ORANGE)
    arrow(axes, (0, 0), (0, 0.8), BLUE)
    axes.scatter(0, 1, color=GREEN, zorder=3)
    axes.text(0.64, 0.82, "w = (0.6, 0.8)")
    axes.text(0.04, -0.11, "projection (0.6, 0)")
    axes.text(-0.04, 0.45, "remainder (0, 0.8)", ha="right")
    axes.text(0.04, 1.05, "neutralized (0, 1)")
    show(
        figure,
        "The vector (0.6, 0.8) splits into a projection (0.6, 0) and a remainder (0, 0.8). "
        "Stretched to length 1, the remainder is the neutralized vector (0, 1).",
    )


def equalizing() -> None:
    """Draw the pair (0.8, 0.6) and (0, 1) becoming mirror images."""
    figure, axes = _half_circle("Equalizing makes a pair mirror images across the non-bias axis")
    axes.plot([0.8, 0], [0.6, 1], "--", color=GREY, linewidth=1)
    axes.scatter([0.8, 0], [0.6, 1], facecolor="white", edgecolor=[BLUE, ORANGE], zorder=3)
    axes.scatter([0.6, -0.6], [0.8, 0.8], color=[BLUE, ORANGE], zorder=3)
    axes.scatter([0.4, 0], [0.8, 0.8], color=[GREY, INK], zorder=3)
    arrow(axes, (0, 0), (0, 0.8), INK)
    arrow(axes, (0, 0.8), (0.6, 0.8), BLUE)
    arrow(axes, (0, 0.8), (-0.6, 0.8), ORANGE)
    axes.text(0.85, 0.59, "a = (0.8, 0.6)")
    axes.text(0.04, 1.05, "b = (0, 1)")
    axes.text(0.38, 0.7, "m", ha="center")
    axes.text(-0.04, 0.4, "v = (0, 0.8)", ha="right")
    axes.text(0.64, 0.83, "new a = (0.6, 0.8)")
    axes.text(-0.64, 0.83, "new b = (−0.6, 0.8)", ha="right")
    show(
        figure,
        "The pair (0.8, 0.6) and (0, 1) has mean m. Both new words start from its non-bias part, "
        "v = (0, 0.8), and step 0.6 in opposite directions to reach the unit circle.",
    )
