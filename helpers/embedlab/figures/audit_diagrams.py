"""Drawings for the audit notebook: its made-up association test, and words along a direction."""

from collections.abc import Mapping

from embedlab.figures.style import BLUE, GREY, INK, ORANGE, canvas, show


def associations() -> None:
    """Draw the worked example's four words on the scale of s, with each group's mean."""
    title = "The effect size compares the gap between the means with the spread"
    figure, axes = canvas(title, (7.5, 2.6))
    groups = [
        ({"pilot": 1.6, "judge": 0.0}, 0.8, BLUE, "^"),
        ({"poet": 1.2, "nurse": -1.6}, -0.2, ORANGE, "o"),
    ]
    for row, (words, mean, colour, marker) in enumerate(groups):
        axes.plot(list(words.values()), [row, row], marker, color=colour, markersize=8)
        for word, s in words.items():
            axes.text(s, row - 0.17, word, ha="center")
        axes.plot([mean, mean], [row, 0.5], ":", color=colour)
        axes.plot(mean, row, "|", color=colour, markersize=14, markeredgewidth=2)
        axes.text(mean, row + (0.33 if row else -0.17), "mean", ha="center", color=INK)
    axes.annotate("", (0.8, 0.5), (-0.2, 0.5), arrowprops={"arrowstyle": "<->", "color": INK})
    axes.text(0.3, 0.72, "gap 1.0", ha="center")
    axes.set_yticks([0, 1], ["X", "Y"])
    axes.set(
        xlim=(-2, 2), ylim=(1.5, -0.5), xlabel="← nearer to B          s          nearer to A →"
    )
    show(figure, "X holds pilot at 1.6 and judge at 0; Y holds poet at 1.2 and nurse at −1.6.")


def splits() -> None:
    """Draw the statistic of each of the worked example's six splits."""
    statistics = {
        "pilot, poet": 4.4,
        "pilot, judge (observed)": 2.0,
        "judge, poet": 1.2,
        "pilot, nurse": -1.2,
        "poet, nurse": -2.0,
        "judge, nurse": -4.4,
    }
    title = "Two of the six splits reach the observed statistic, so p = 2/6"
    figure, axes = canvas(title, (7.5, 2.8))
    bars = axes.barh(list(statistics), list(statistics.values()), color=[BLUE] * 2 + [GREY] * 4)
    axes.bar_label(bars, fmt="{:+.1f}", padding=3)
    axes.axvline(2.0, color=INK, linestyle=":", linewidth=1)
    axes.invert_yaxis()
    axes.set(xlim=(-5.3, 5.3), xlabel="statistic", ylabel="first group")
    listed = "; ".join(f"{first} {value:+.1f}" for first, value in statistics.items())
    show(figure, f"{title}: {listed}.")


def positions(lean: Mapping[str, float], negative: str, positive: str, title: str) -> None:
    """Draw words along a direction that runs from `negative` to `positive`."""
    if not lean:
        return
    words = sorted(lean, key=lean.__getitem__)
    values = [lean[word] for word in words]
    figure, axes = canvas(title, (7.5, 1.1 + 0.22 * len(words)))
    bars = axes.barh(words, values, color=[BLUE if value > 0 else ORANGE for value in values])
    axes.bar_label(bars, fmt="{:+z.2f}", padding=3, fontsize=9)
    axes.axvline(0, color=INK, linewidth=0.8)
    reach = 1.2 * max(0.01, *map(abs, values))
    axes.set(xlim=(-reach, reach), ylim=(-0.7, len(words) - 0.3))
    axes.set_xlabel(f"← towards {negative}        lean as learned        towards {positive} →")
    listed = ", ".join(f"{word} {lean[word]:+z.2f}" for word in words)
    show(figure, f"Bar chart from {negative} (−) to {positive} (+): {listed}.")
