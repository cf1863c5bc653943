"""Figures and the slider for the debiasing notebook."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from numpy.typing import ArrayLike, NDArray

from embedlab.figures.debiasing_diagrams import equalizing, projection
from embedlab.figures.style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    canvas,
    show,
    show_widget,
    to_html,
)

__all__ = [
    "before_and_after",
    "equalizing",
    "leanings",
    "pair_gaps",
    "projection",
    "singular_values",
    "slider",
    "verdicts",
]

_AXIS = "← towards she        position along the bias direction        towards he →"


def _bars(axes: Axes, lean: Mapping[str, float], colours: Sequence[str]) -> None:
    bars = axes.barh(range(len(lean)), list(lean.values()), color=colours)
    axes.bar_label(bars, fmt="{:+.2f}", padding=3, fontsize=9)
    axes.set_yticks(range(len(lean)), list(lean), parse_math=False)
    axes.axvline(0, color=INK, linewidth=0.8)
    reach = 1.2 * max(0.01, *map(abs, lean.values()))
    axes.set(xlim=(-reach, reach), ylim=(-0.7, len(lean) - 0.3), xlabel=_AXIS)


def _listed(lean: Mapping[str, float]) -> str:
    return ", ".join(f"{word} {value:+.2f}" for word, value in lean.items())


def leanings(lean: Mapping[str, float], also: Collection[str] = (), each_end: int = 9) -> None:
    """Draw the words at each end of the bias direction, and those in `also`."""
    if not lean:
        return
    ranked = sorted(lean, key=lean.__getitem__)
    chosen = {*ranked[:each_end], *ranked[-each_end:], *also}
    shown = {word: lean[word] for word in ranked if word in chosen}
    title = f"Of {len(lean)} professions, {ranked[0]} and {ranked[-1]} lie furthest apart"
    figure, axes = canvas(title, (7.5, 1.1 + 0.22 * len(shown)))
    _bars(axes, shown, [BLUE if value > 0 else ORANGE for value in shown.values()])
    show(figure, f"Bar chart from the she end (−) to the he end (+): {_listed(shown)}.")


def verdicts(lean: Mapping[str, float], definitional: Collection[str]) -> None:
    """Draw words along the bias direction, marking those that a classifier calls definitional."""
    if not lean:
        return
    shown = {word: lean[word] for word in sorted(lean, key=lean.__getitem__)}
    kept = [word for word in shown if word in definitional]
    title = f"The classifier calls {len(kept)} of these {len(shown)} words definitional"
    figure, axes = canvas(title, (7.5, 1.5 + 0.24 * len(shown)))
    _bars(axes, shown, [GREEN if word in kept else "lightgrey" for word in shown])
    key = [Patch(color=GREEN, label="definitional"), Patch(color="lightgrey", label="neutral")]
    figure.legend(handles=key, loc="outside lower center", ncols=2, frameon=False)
    show(figure, f"Bar chart: {_listed(shown)}. Called definitional: {', '.join(kept) or 'none'}.")


def singular_values(values: ArrayLike) -> None:
    """Draw each singular value's share of the sum of squares."""
    heights = np.asarray(values)
    shares = heights**2 / np.sum(heights**2)
    title = f"The first direction holds {shares[0]:.0%} of the variation within pairs"
    figure, axes = canvas(title, (7.5, 3.2))
    places = range(1, len(heights) + 1)
    bars = axes.bar(places, 100 * shares, color=[BLUE] + [GREY] * (len(heights) - 1))
    labels = [f"{share:.0%}" for share in shares]
    axes.bar_label(bars, labels, padding=2)
    axes.margins(y=0.12)
    names = [f"{place}\n{height:.2f}" for place, height in zip(places, heights, strict=True)]
    axes.set_xticks(places, names)
    axes.set(xlabel="direction, and its singular value", ylabel="share of the variation (%)")
    show(figure, f"Bar chart of singular values. The directions' shares: {', '.join(labels)}.")


def pair_gaps(word: str, gaps: Mapping[tuple[str, str], Sequence[float]]) -> None:
    """Draw how much nearer `word` is to the second of each pair, at three stages."""
    if not gaps:
        return
    table = np.array(list(gaps.values()))
    widest = np.abs(table).max(axis=0)
    title = "The widest gap: {:.2f} as learned, {:.2f} neutralized, {:.2f} equalized".format(
        *widest
    )
    figure, axes = canvas(title, (7.5, 1.6 + 0.36 * len(gaps)))
    axes.axvline(0, color=INK, linewidth=0.8, zorder=0)
    stages = ["as learned", f"{word} neutralized", "and the pair equalized"]
    for column, stage, colour, marker in zip(
        table.T, stages, (ORANGE, BLUE, GREEN), "osD", strict=True
    ):
        axes.scatter(column, range(len(gaps)), color=colour, marker=marker, label=stage)
    axes.set_yticks(range(len(gaps)), [", ".join(pair) for pair in gaps], parse_math=False)
    axes.grid(axis="y", color="0.92")
    axes.set(ylim=(len(gaps) - 0.5, -0.5), axisbelow=True)
    axes.set_xlabel(f"how much nearer {word} is to the female word", parse_math=False)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    show(figure, f"Dot plot of how much nearer {word} is to one word of each pair. {title}.")


def _scene(
    axes: Axes,
    words: Sequence[str],
    path: NDArray[np.float64],
    now: NDArray[np.float64],
    neutral: Collection[str],
) -> None:
    """Draw `words` at `now`, with trails from `path[0]`, in a frame that holds the whole path."""
    axes.axvline(0, color=GREY, linewidth=0.8, zorder=0)
    for word, start, point in zip(words, path[0], now, strict=True):
        colour, marker = (GREEN, "s") if word in neutral else (INK, "o")
        axes.plot(*np.transpose([start, point]), ":", color=colour, linewidth=1)
        axes.plot(*point, marker, color=colour)
        axes.annotate(
            word, point, (0, 6), textcoords="offset points", ha="center", parse_math=False
        )
    reach = 1.45 * np.abs(path[..., 0]).max()
    axes.set(xlim=(-reach, reach), ylim=(path[..., 1].min() - 0.08, path[..., 1].max() + 0.12))
    axes.set_xlabel("← she      bias direction      he →")


def before_and_after(
    words: Sequence[str], before: ArrayLike, after: ArrayLike, neutral: Collection[str]
) -> None:
    """Draw `words` at their (n, 2) positions before and after debiasing."""
    path = np.array([before, after], dtype=float)
    title = "Neutral words move onto the axis, and pairs become mirror images"
    figure, panels = canvas(title, (8.0, 4.4), ncols=2, sharey=True)
    for axes, now, name in zip(panels, path, ("as learned", "debiased"), strict=True):
        _scene(axes, words, path, now, neutral)
        axes.set_title(name)
    panels[0].set_ylabel("one non-bias direction")
    moves = ", ".join(
        f"{word} {start:+.2f} to {end:+z.2f}"
        for word, (start, end) in zip(words, path[..., 0].T, strict=True)
    )
    show(figure, f"{title}. Along the bias direction: {moves}.")


def slider(
    words: Sequence[str], before: ArrayLike, after: ArrayLike, neutral: Collection[str]
) -> None:
    """Let the reader move first the `neutral` words, then the pairs, from `before` to `after`."""
    import ipywidgets as widgets

    path = np.array([before, after], dtype=float)
    waits = np.array([[word not in neutral] for word in words])

    @cache
    def frame(percent: int) -> str:
        stage = "Neutralizing" if percent <= 50 else "Equalizing"
        title = {0: "As learned", 50: "Neutralized", 100: "Debiased"}.get(percent, stage)
        figure, axes = canvas(title, (6.0, 4.0))
        # Fixed margins keep the axes still, and spare each frame a layout pass.
        figure.set_layout_engine(None)
        figure.subplots_adjust(left=0.13, right=0.98, bottom=0.13, top=0.91)
        done = np.clip(percent / 50 - waits, 0, 1)
        _scene(axes, words, path, path[0] + done * (path[1] - path[0]), neutral)
        axes.set_ylabel("one non-bias direction")
        return to_html(figure, f"The words of the figure above, {percent}% of the way to debiased.")

    control = widgets.IntSlider(0, 0, 100, 10, description="% done")
    # An Image widget has no alt text, and gives a script error in the browser test.
    picture = widgets.HTML(frame(0))
    control.observe(lambda change: setattr(picture, "value", frame(change["new"])), "value")
    show_widget(widgets.VBox([control, picture]), "Run this cell to move the words with a slider.")
