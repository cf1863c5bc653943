"""Plots of what the averaging model does."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import NDArray

from .style import BLUE, GREY, INK, ORANGE, RED, canvas, show

Numbers = Sequence[float] | NDArray[Any]


def scores_to_probabilities(scores: NDArray[Any], probabilities: NDArray[Any]) -> None:
    """Draw one score per rating, beside the probabilities that they become."""
    title = "Softmax keeps the order of the scores, and makes them add up to 1"
    figure, panels = canvas(title, (7.5, 2.8), ncols=2)
    stars = np.arange(1, len(scores) + 1)
    sides = [(scores, "Score", GREY, "{:g}"), (probabilities, "Probability", BLUE, "{:.2f}")]
    for panel, (values, name, colour, form) in zip(panels, sides, strict=True):
        panel.bar_label(panel.bar(stars, values, color=colour), fmt=form, padding=2)
        panel.axhline(0, color=INK, linewidth=0.8)
        panel.set(xlabel="Stars", ylabel=name, xticks=stars)
        panel.margins(y=0.18)
    rounded = ", ".join(f"{value:.2f}" for value in probabilities)
    show(figure, f"Bar charts. The scores {scores.tolist()} become the probabilities {rounded}.")


def loss_by_confidence(probabilities: Numbers, losses: Numbers) -> None:
    """Plot the loss of one review against the probability given to its true rating."""
    figure, axes = canvas("A confident mistake costs far more than a doubt", (7.0, 3.0))
    axes.plot(probabilities, losses, color=BLUE)
    axes.set(xlabel="Probability given to the true rating", ylabel="Loss", xlim=(0, 1))
    axes.set_ylim(bottom=0)
    show(
        figure,
        f"A line plot. The loss falls from {losses[0]:.1f} at a probability of "
        f"{probabilities[0]:g} to {abs(losses[-1]):.1f} at {probabilities[-1]:g}.",
    )


def loss_curves(epochs: Sequence[int], losses: Mapping[float, Numbers]) -> None:
    """Plot, for each learning rate, the training loss after each number of `epochs`."""
    best = min(losses, key=lambda rate: losses[rate][-1])
    title = f"After {epochs[-1]} epochs, a learning rate of {best:g} has the lowest loss"
    figure, (left, right) = canvas(title, (8.0, 3.4), ncols=2, sharex=True)
    looks = cycle([(GREY, "^"), (BLUE, "o"), (RED, "s")])
    for (rate, values), (colour, marker) in zip(losses.items(), looks, strict=False):
        # The largest rate can diverge, which would flatten the others on a shared scale.
        panel = right if rate == max(losses) else left
        panel.plot(epochs, values, color=colour, marker=marker, label=f"Rate {rate:g}")
    for panel in left, right:
        panel.set(xlabel="Epochs", ylabel="Training loss")
        panel.legend(frameon=False)
    ends = "; ".join(f"{values[-1]:.2f} at a rate of {rate:g}" for rate, values in losses.items())
    show(figure, f"Loss curves. {title}. The final losses are {ends}.")


def confusion(counts: NDArray[Any]) -> None:
    """Draw `counts`, with a row for each true rating and a column for each predicted one."""
    exact = np.trace(counts) / counts.sum()
    near = sum(np.trace(counts, offset) for offset in (-1, 0, 1)) / counts.sum()
    title = f"{exact:.0%} are exactly right, and {near:.0%} within one star"
    figure, axes = canvas(title, (5.4, 4.2))
    image = axes.imshow(counts, cmap="Blues", vmin=0)
    for (row, column), count in np.ndenumerate(counts):
        colour = "white" if count > 0.6 * counts.max() else INK
        axes.text(column, row, count, ha="center", va="center", color=colour)
    stars = np.arange(1, len(counts) + 1)
    axes.set_xticks(stars - 1, stars)
    axes.set_yticks(stars - 1, stars)
    axes.set(xlabel="Predicted stars", ylabel="True stars")
    figure.colorbar(image, label="Reviews")
    show(figure, f"A confusion matrix. {title}. Its rows are {counts.tolist()}.")


def learning_curve(sizes: Sequence[int], embeddings: Numbers, word_counts: Numbers) -> None:
    """Plot the dev accuracy of both kinds of feature against the number of training reviews."""
    leads = 100 * np.subtract(embeddings, word_counts)
    widest = int(np.argmax(leads))
    title = f"Embeddings lead by {leads[widest]:.0f} points with {sizes[widest]:,} reviews"
    if leads[widest] <= 0:
        title = "Embeddings do not lead on these reviews"
    elif widest < len(sizes) - 1:
        title += f", and by {round(leads[-1])} with {sizes[-1]:,}"
    figure, axes = canvas(title, (7.5, 3.8))
    axes.plot(sizes, embeddings, color=BLUE, marker="o", label="Averaged embeddings")
    axes.plot(sizes, word_counts, color=ORANGE, marker="s", label="Bag of words")
    axes.set(
        xscale="log", xlabel="Training reviews (log scale)", ylabel="Accuracy on the dev split"
    )
    axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
    axes.minorticks_off()
    axes.yaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.legend(frameon=False)
    show(figure, f"Learning curves for embeddings and for a bag of words. {title}.")


def word_by_word(words: Sequence[str], pulls: Numbers, ratings: Numbers, n_classes: int) -> None:
    """Draw each word's pull towards high ratings, above the rating of the review so far."""
    title = f"Each word pulls on its own, and the expected rating ends at {ratings[-1]:.1f}"
    figure, (above, below) = canvas(title, (8.5, 4.8), nrows=2, sharex=True)
    places = range(len(words))
    above.bar(places, pulls, color=[BLUE if pull > 0 else ORANGE for pull in pulls])
    above.axhline(0, color=INK, linewidth=0.8)
    above.set_ylabel("Pull towards\nhigh ratings")
    below.plot(places, ratings, color=INK, marker="o")
    below.axhline((1 + n_classes) / 2, color=GREY, linestyle=":")
    below.set(xlabel="Word", ylabel="Expected stars\nso far", ylim=(0.8, n_classes + 0.2))
    below.yaxis.set_major_locator(MaxNLocator(integer=True))
    crowded = {"rotation": 45, "ha": "right"} if len(words) > 11 else {}
    below.set_xticks(places, words, parse_math=False, fontsize=9, **crowded)
    figure.align_ylabels()
    listed = ", ".join(f"{word} {pull:+.1f}" for word, pull in zip(words, pulls, strict=True))
    show(figure, f"Bars above a line plot. {title}. The pulls are: {listed}.")
