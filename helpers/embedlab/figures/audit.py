"""Figures for the audit notebook. Each sets the vectors as learned beside the debiased ones."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike

from embedlab.figures.audit_diagrams import associations, positions, splits
from embedlab.figures.style import BLUE, GREEN, GREY, INK, ORANGE, canvas, show

__all__ = [
    "accuracies",
    "associations",
    "clusters",
    "effect_sizes",
    "neighbourhoods",
    "positions",
    "scorecard",
    "splits",
    "swaps",
]

BeforeAndAfter = Mapping[str, Sequence[float]]

_STAGES = ("as learned", "debiased")
_COLOURS = (GREY, GREEN)


def _paired_bars(title: str, scores: BeforeAndAfter, measure: str, form: str) -> None:
    figure, axes = canvas(title, (7.5, 1.5 + 0.42 * len(scores)))
    rows = np.arange(len(scores))
    columns = np.transpose(list(scores.values()))
    for shift, column, stage, colour in zip((-0.2, 0.2), columns, _STAGES, _COLOURS, strict=True):
        bars = axes.barh(rows + shift, column, 0.38, color=colour, label=stage)
        axes.bar_label(bars, fmt=form.format, padding=3, fontsize=9)
    axes.set_yticks(rows, list(scores), parse_math=False)
    axes.invert_yaxis()
    axes.margins(x=0.12)
    axes.set_xlabel(measure)
    axes.xaxis.set_major_formatter(lambda value, _: form.format(value))
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    show(figure, f"Bar chart of {measure}, as learned and debiased: {_listed(scores, form)}.")


def _listed(scores: BeforeAndAfter, form: str) -> str:
    return "; ".join(
        f"{name} {form.format(old)} to {form.format(new)}" for name, (old, new) in scores.items()
    )


def effect_sizes(sizes: BeforeAndAfter) -> None:
    """Draw each association test's effect size."""
    if not sizes:
        return
    smaller = sum(abs(new) < abs(old) for old, new in sizes.values())
    left = max(abs(new) for _, new in sizes.values())
    title = f"{smaller} of {len(sizes)} effects shrink, and the largest left is {left:.2f}"
    _paired_bars(title, sizes, "WEAT effect size", "{:z.2f}")


def accuracies(scores: BeforeAndAfter) -> None:
    """Draw the accuracy on each task."""
    if not scores:
        return
    loss = max(old - new for old, new in scores.values())
    title = f"The worst loss of accuracy is {100 * loss:.1f} percentage points"
    _paired_bars(title if loss > 0 else "No task loses accuracy", scores, "accuracy", "{:.0%}")


def neighbourhoods(lean: Mapping[str, float], shares: BeforeAndAfter) -> None:
    """Draw each word's share of neighbours on the he side against its original `lean`."""
    if len(shares) < 3:
        return
    words = sorted(shares, key=lean.__getitem__)
    across = [lean[word] for word in words]
    columns = np.transpose([shares[word] for word in words])
    links = [np.corrcoef(across, column)[0, 1] if np.ptp(column) else 0.0 for column in columns]
    title = "Old lean and neighbours: correlation {:.2f} as learned, {:.2f} debiased".format(*links)
    figure, panels = canvas(title, (8.0, 3.9), ncols=2, sharey=True)
    for axes, column, stage, colour in zip(panels, columns, _STAGES, _COLOURS, strict=True):
        axes.scatter(across, column, color=colour, s=22)
        for end, side, shift in ((0, "left", 50), (-1, "right", -95)):
            axes.annotate(
                words[end],
                (across[end], column[end]),
                (0, shift),
                textcoords="offset points",
                ha=side,
                arrowprops={"arrowstyle": "-", "color": INK, "relpos": (-end, 0.5), "lw": 0.6},
                parse_math=False,
            )
        axes.set(title=stage, ylim=(-0.03, 1.08), xlabel="← she     lean before debiasing     he →")
    panels[0].set_ylabel("neighbours that leaned towards he")
    panels[0].yaxis.set_major_formatter(PercentFormatter(1))
    show(figure, f"Two scatter plots of {len(words)} words. {title}.")


def clusters(views: Sequence[ArrayLike], he_side: ArrayLike, recovered: Sequence[float]) -> None:
    """Draw two (n, 2) `views` of some words, marked by the side that each leaned to at first."""
    his = np.asarray(he_side, dtype=bool)
    title = "A classifier tells the sides apart: {:.0%} as learned, {:.0%} debiased".format(
        *recovered
    )
    figure, panels = canvas(title, (8.0, 4.2), ncols=2)
    for axes, view, stage in zip(panels, views, _STAGES, strict=True):
        points = np.asarray(view)
        for side, colour, marker, name in ((~his, ORANGE, "o", "she"), (his, BLUE, "^", "he")):
            label = f"leaned towards {name}"
            axes.scatter(*points[side].T, s=9, color=colour, marker=marker, alpha=0.7, label=label)
        axes.set(title=stage, xlabel="first principal component", xticks=[], yticks=[])
    panels[0].set_ylabel("second principal component")
    handles = panels[0].get_legend_handles_labels()[0]
    figure.legend(
        handles=handles, loc="outside lower center", ncols=2, frameon=False, markerscale=2
    )
    show(figure, f"Two scatter plots of {len(his):,} words that leaned furthest. {title}.")


def swaps(changes: Sequence[ArrayLike]) -> None:
    """Draw how far each review's predicted rating moves when its gendered words are swapped."""
    table = np.asarray(changes)
    title = "A swap moves a rating by {:.2f} stars on average, and by {:.2f} debiased".format(
        *np.abs(table).mean(axis=1)
    )
    figure, axes = canvas(title, (7.5, 2.9))
    scatter = np.random.default_rng(0).uniform(-0.25, 0.25, table.shape[1])
    axes.axvline(0, color=INK, linewidth=0.8, zorder=0)
    for row, colour in enumerate(_COLOURS):
        axes.scatter(table[row], row + scatter, color=colour, s=16, alpha=0.8)
    axes.set_yticks([0, 1], _STAGES)
    axes.set(ylim=(1.5, -0.5), xlabel="change in predicted stars (one dot per review)")
    show(figure, f"Dot plot of {table.shape[1]} reviews. {title}.")


def scorecard(measures: BeforeAndAfter) -> None:
    """Draw how much of each measure of bias is left, given that 0 would mean no bias."""
    left = {name: abs(new / old) for name, (old, new) in measures.items() if old}
    if not left:
        return
    title = f"From {min(left.values()):.0%} to {max(left.values()):.0%} of the bias is left"
    figure, axes = canvas(f"{title}, depending on the measure", (7.5, 1.2 + 0.36 * len(left)))
    bars = axes.barh(list(left), list(left.values()), color=GREEN)
    labels = [" → ".join(format(value, "z.2f") for value in measures[name]) for name in left]
    axes.bar_label(bars, labels, padding=4)
    axes.invert_yaxis()
    axes.set_xlim(0, 1.3 * max(0.9, *left.values()))
    axes.set_xlabel("debiased, as a share of the value as learned")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    show(figure, f"Bar chart. {title}: {_listed(measures, '{:z.2f}')}.")
