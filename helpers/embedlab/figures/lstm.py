"""Plots of what the recurrent models do."""

import datetime
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import NDArray

from .style import BLUE, GREY, INK, ORANGE, canvas, show

Numbers = Sequence[float] | NDArray[Any]

_LOOKS = {"Averaging": {"color": ORANGE, "marker": "s"}, "LSTM": {"color": BLUE, "marker": "o"}}


def states(readings: Sequence[tuple[Sequence[str], NDArray[Any]]]) -> None:
    """Draw each reading, which is some tokens and the (T, units) states after each of them."""
    title = "The state depends on the words so far, and on their order"
    figure, panels = canvas(title, (8.0, 3.2), ncols=len(readings), sharey=True)
    for panel, (tokens, values) in zip(panels, readings, strict=True):
        image = panel.imshow(values.T, cmap="PuOr", vmin=-1, vmax=1, aspect="auto")
        panel.set_xticks(range(len(tokens)), tokens, parse_math=False)
        panel.set_xlabel("Word just read")
    panels[0].set_ylabel("Unit of the state")
    panels[0].yaxis.set_major_locator(MaxNLocator(integer=True))
    figure.colorbar(image, ax=panels, label="Value", ticks=[-1, 0, 1])
    phrases = " and ".join(f"'{' '.join(tokens)}'" for tokens, _ in readings)
    show(figure, f"Heat maps of an RNN's state after each word of {phrases}.")


def fading(distances: Numbers) -> None:
    """Plot `distances[n]`, the trace that a first word leaves in the state n words later."""
    later = len(distances) - 1
    share = distances[-1] / distances[0] if distances[0] else 0.0
    left = "under 1%" if share < 0.01 else f"{share:.0%}"
    title = f"{later} words later, {left} of the first word's effect is left"
    figure, axes = canvas(title, (7.0, 3.0))
    axes.plot(distances, color=BLUE, marker="o")
    axes.set(xlabel="Words read since the first", ylabel="Distance between\nthe two states")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    show(figure, f"A line plot. {title}.")


def training_curves(
    train_loss: Numbers, dev_loss: Numbers, dev_accuracy: Numbers, baseline: float
) -> None:
    """Plot one value per epoch. `baseline` is the averaging model's accuracy on the dev split."""
    title = f"The training loss goes from {train_loss[0]:.2f} to {train_loss[-1]:.2f}"
    if len(dev_loss):
        title += f"; the dev loss is lowest after epoch {np.argmin(dev_loss) + 1}"
    figure, (losses, accuracies) = canvas(title, (8.5, 3.5), ncols=2)
    curves = [
        (losses, train_loss, "Training split", GREY, "^"),
        (losses, dev_loss, "Dev split", BLUE, "o"),
        (accuracies, dev_accuracy, "LSTM", BLUE, "o"),
    ]
    for panel, values, label, colour, marker in curves:
        epochs = np.arange(1, len(values) + 1)
        panel.plot(epochs, values, label=label, color=colour, marker=marker, markersize=4)
    accuracies.axhline(baseline, label="Averaging", color=ORANGE, linestyle="--")
    losses.set(ylabel="Cross-entropy", ylim=(0, None))
    accuracies.set(ylabel="Accuracy on the dev split")
    accuracies.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    accuracies.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    for panel in losses, accuracies:
        panel.set_xlabel("Epoch")
        panel.xaxis.set_major_locator(MaxNLocator(integer=True))
        panel.legend(frameon=False)
    show(figure, f"Loss and accuracy by epoch. {title}.")


def seed_spread(averaging: float, lstm: Numbers) -> None:
    """Plot the averaging model's test accuracy beside that of each LSTM run."""
    wins = sum(score > averaging for score in lstm)
    title = f"The LSTM beats averaging in {wins} of {len(lstm)} runs"
    names = ["Averaging", *(f"LSTM, seed {seed}" for seed in range(len(lstm)))]
    figure, axes = canvas(title, (7.0, 1.3 + 0.35 * len(names)))
    bars = axes.barh(names, [averaging, *lstm], color=[ORANGE] + [BLUE] * len(lstm), height=0.65)
    axes.bar_label(bars, fmt="{:.1%}", padding=4)
    axes.set(xlabel="Accuracy on the test split", xlim=(0, 1))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.invert_yaxis()
    runs = ", ".join(f"{score:.1%}" for score in lstm)
    show(figure, f"A bar chart. {title}: {runs} against {averaging:.1%}.")


def word_order(ratings: Mapping[str, NDArray[Any]], n_classes: int) -> None:
    """Plot each model's ratings, which alternate between a liked review and its disliked twin."""
    title = "Each dot is one set of words in two orders; in the shaded corner both are right"
    figure, panels = canvas(title, (8.0, 4.3), ncols=len(ratings), sharex=True, sharey=True)
    low, middle, high = 0.8, (1 + n_classes) / 2, n_classes + 0.2
    counts = []
    for panel, (name, values) in zip(panels, ratings.items(), strict=True):
        liked, disliked = values[::2], values[1::2]
        counts.append(f"{name}: {np.sum((liked > middle) & (disliked < middle))} of {len(liked)}")
        panel.fill_between([low, middle], middle, high, color=GREY, alpha=0.18, linewidth=0)
        panel.plot([low, high], [low, high], color=GREY, linestyle=":")
        panel.scatter(disliked, liked, alpha=0.7, s=24, **_LOOKS[name])
        panel.set(xlim=(low, high), ylim=(low, high), xlabel="Rating of the negative order")
        panel.set_title(f"{counts[-1]} pairs", fontsize=11)
        panel.locator_params(integer=True)
    panels[0].set_ylabel("Rating of the positive order")
    show(figure, f"Scatter plots. Pairs with both orders rated rightly. {'; '.join(counts)}.")


def word_by_word(tokens: Sequence[str], ratings: Mapping[str, Numbers], n_classes: int) -> None:
    """Plot each model's rating of the review so far, after every token."""
    ends = ", ".join(f"{name} {values[-1]:.1f}" for name, values in ratings.items())
    title = f"The rating after each word. At the end: {ends}"
    figure, axes = canvas(title, (8.5, 3.5))
    axes.axhline((1 + n_classes) / 2, color=GREY, linestyle=":")
    for name, values in ratings.items():
        axes.plot(values, label=name, **_LOOKS[name])
    crowded = {"rotation": 45, "ha": "right"} if len(tokens) > 11 else {}
    axes.set_xticks(range(len(tokens)), tokens, parse_math=False, fontsize=9, **crowded)
    axes.set(xlabel="Word just read", ylabel="Expected stars", ylim=(0.8, n_classes + 0.2))
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    figure.legend(frameon=False, loc="outside right center")
    show(figure, f"A line plot over '{' '.join(tokens)}'. {title}.")


def over_time(dates: Sequence[datetime.date], predicted: Numbers, actual: Numbers) -> None:
    """Plot each post's predicted rating, and the monthly means of both kinds of rating."""
    months, predicted_means = _by_month(dates, predicted)
    worst = months[np.argmin(predicted_means)]
    title = f"Going by the text alone, the worst month was {worst:%B %Y}"
    figure, axes = canvas(title, (8.5, 3.9))
    axes.scatter(dates, predicted, s=12, color=BLUE, alpha=0.3, label="One post, predicted")
    axes.plot(months, predicted_means, label="Monthly mean, predicted", **_LOOKS["LSTM"])
    axes.plot(*_by_month(dates, actual), "--", color=INK, label="Monthly mean, true")
    axes.set(xlabel="Date", ylabel="Stars")
    locator = AutoDateLocator()
    axes.xaxis.set_major_locator(locator)
    axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    figure.legend(frameon=False, loc="outside lower center", ncols=3)
    show(figure, f"Predicted and true ratings by month. {title}.")


def _by_month(
    dates: Sequence[datetime.date], values: Numbers
) -> tuple[list[datetime.date], list[float]]:
    groups = defaultdict(list)
    for date, value in zip(dates, values, strict=True):
        groups[date.replace(day=15)].append(value)
    months = sorted(groups)
    return months, [float(np.mean(groups[month])) for month in months]
