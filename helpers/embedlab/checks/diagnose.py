"""Name the slip behind a failed exam."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from ..data import Vectors
from . import plain
from .compare import Fault, fault, mismatch
from .model import Exam, Notes, Outcome, Slip, Verdict

Earlier = Callable[[str], Verdict | None]
"""Gives the verdict on another function of the notebook, or None if it is not an exercise."""

_NOTEBOOK_SIZES = {5, 50, 100, 300}


def diagnose(
    exam: Exam,
    outcomes: Sequence[Outcome],
    faults: Sequence[Fault | None],
    shown: int,
    notes: Notes,
    earlier: Earlier,
) -> tuple[str, str]:
    """Return the name of the likeliest slip ("" if unknown), and what to tell the student."""
    found, outcome = faults[shown], outcomes[shown]
    assert found is not None
    others = [earlier(name) for name in notes.calls if name != exam.name]
    broken = [verdict for verdict in others if verdict and verdict.status != "right"]
    # An earlier function that fails only on edge cases is seldom the cause.
    if causes := [verdict for verdict in broken if verdict.share == 0]:
        return _blame(exam, causes[-1])
    if general := _any_exercise(exam, outcomes, found, outcome, notes):
        return general
    if slip := _known_slip(exam, outcomes, faults, shown):
        return slip.name, slip.message
    if memorised := _hard_coded(exam, outcomes, faults, notes):
        return memorised
    if broken and exam.trials[shown].edge:
        return _blame(exam, broken[-1])
    return ("wrong shape" if found.property == "shape" else ""), found.sentence


def _blame(exam: Exam, cause: Verdict) -> tuple[str, str]:
    state = "is not written yet" if cause.status == "not attempted" else "fails its own check"
    return "fault in an earlier function", (
        f"`{exam.name}` calls `{cause.name}`, which {state}, so the fault probably lies there. "
        f"Finish `{cause.name}` first, then check again."
    )


def _any_exercise(
    exam: Exam, outcomes: Sequence[Outcome], found: Fault, outcome: Outcome, notes: Notes
) -> tuple[str, str] | None:
    if all(each.value is None for each in outcomes) and found.property == "none":
        if outcome.printed:
            return "prints the result", (
                "It prints, but returns nothing. `print` only shows a value; "
                "`return` hands it to the caller."
            )
        return "no return", "It returns `None`. Is a `return` missing?"
    if found.property == "changed":
        names = [name for place, name in enumerate(exam.parameters) if place in outcome.changed]
        return "changes an argument", (
            f"The result is right, but it changes its argument `{'`, `'.join(names)}`, which "
            "still belongs to the caller. Operators such as `-=` and assignment to `x[...]` "
            "work in place: make a new array or list instead."
        )
    if notes.global_vectors:
        return "reads the notebook's vectors", (
            "It reads the notebook's own word vectors, directly or in a helper, and not the "
            "`vectors` that it is given. Checks pass in a different, small vocabulary."
        )
    return None


def _known_slip(
    exam: Exam, outcomes: Sequence[Outcome], faults: Sequence[Fault | None], shown: int
) -> Slip | None:
    """Return the slip whose outputs best match, where matching takes more than an error's type."""
    edge = exam.trials[shown].edge
    signs = set(_signs(exam, outcomes[shown], faults, shown))
    best, best_score = None, 0
    for slip in exam.slips():
        if slip.telltale:
            if slip.telltale in signs:
                return slip
            continue
        rows = list(zip(exam.trials, outcomes, slip.outcomes, strict=False))
        agree = [mismatch(exam.kind, trial, got, known) is None for trial, got, known in rows]
        telling = [
            place
            for place, (trial, _, known) in enumerate(rows)
            if trial.edge == edge and fault(exam.kind, trial, known)
        ]
        needed = telling if edge else [i for i, row in enumerate(rows) if not row[0].edge]
        has_value = any(same and not row[1].error for same, row in zip(agree, rows, strict=True))
        matches = shown in telling and all(agree[place] for place in needed) and has_value
        if matches and sum(agree) > best_score:
            best, best_score = slip, sum(agree)
    return best


def _signs(
    exam: Exam, outcome: Outcome, faults: Sequence[Fault | None], shown: int
) -> Iterator[str]:
    """Yield the telltales that an answer shows; see `Mistake`."""
    for place, (trial, found) in enumerate(zip(exam.trials, faults, strict=False)):
        if found and place == shown:
            yield found.property
        if found and found.property == "values":
            yield trial.about
    if "read-only" in outcome.message:
        yield "read-only"
    if outcome.trace and outcome.trace[-1][1].startswith("raise "):
        yield f"raised in {outcome.trace[-1][0]}"


def _hard_coded(
    exam: Exam, outcomes: Sequence[Outcome], faults: Sequence[Fault | None], notes: Notes
) -> tuple[str, str] | None:
    rows = list(zip(exam.trials, faults, strict=False))
    shown_pass = not any(found for trial, found in rows if not trial.hidden)
    hidden = [found for trial, found in rows if trial.hidden and not trial.edge]
    constant = len(outcomes) > 2 and all(each.value == outcomes[0].value for each in outcomes)
    if (shown_pass and hidden and all(hidden)) or (constant and faults[0] is None):
        return "hard-codes the visible answers", (
            "It is right for inputs that the check shows, and not for others like them. "
            "Work the result out from the arguments."
        )
    for number in notes.numbers:
        fits = [number in _sizes(plain.decode(trial.args)) for trial, _ in rows]
        passes = [fit for fit, (_, found) in zip(fits, rows, strict=True) if not found]
        misfit = [
            found.property != "values"
            for fit, (_, found) in zip(fits, rows, strict=True)
            if found and not fit
        ]
        only_then = number > 2 and passes and all(passes)
        if (number in _NOTEBOOK_SIZES and any(misfit)) or (only_then and misfit):
            return "hard-codes a size", (
                "A size seems to be written into the code as a number. Checks vary the dimension, "
                "the vocabulary and the number of classes, so read sizes from the arguments."
            )
    return None


def _sizes(args: list[Any]) -> Iterator[int]:
    for arg in args:
        if isinstance(arg, Vectors):
            yield from arg.matrix.shape
        elif isinstance(arg, np.ndarray):
            yield from arg.shape
        elif isinstance(arg, int):
            yield arg
