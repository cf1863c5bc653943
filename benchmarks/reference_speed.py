"""Time two reference solutions beside gensim and WEFE, on the bundled vectors.

Exits non-zero if a solution disagrees with its peer or misses its target.
"""

import io
import statistics
import sys
import time
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from gensim.models import KeyedVectors
from gensim.test.utils import datapath
from wefe.debias.hard_debias import HardDebias
from wefe.word_embedding_model import WordEmbeddingModel

from embedlab import Vectors, load_vectors, load_word_lists
from embedlab.checks.key import KEY_FOLDER, Key

KEY = Key(Path(__file__).resolve().parents[1] / KEY_FOLDER)


@dataclass(frozen=True)
class Race:
    """`ours` should give what `theirs` gives, at least `target` times faster."""

    task: str
    ours: Callable[[], Any]
    peer: str
    theirs: Callable[[], Any]
    target: int
    repeats: int


def analogies(vectors: Vectors, keyed: KeyedVectors) -> Race:
    path = datapath("questions-words.txt")
    analogy_accuracy = KEY.module("analogies").analogy_accuracy

    # Both sides read the file, and match its capitalised names to the lower-case vocabulary.
    def ours() -> float:
        lines = Path(path).read_text(encoding="utf-8").lower().splitlines()
        return analogy_accuracy([tuple(line.split()) for line in lines if line[0] != ":"], vectors)

    return Race(
        "`analogy_accuracy`, Google analogy set",
        ours,
        "gensim `evaluate_word_analogies`",
        lambda: keyed.evaluate_word_analogies(path)[0],
        target=10,
        repeats=1,  # gensim takes most of a minute
    )


def debiasing(vectors: Vectors, keyed: KeyedVectors) -> Race:
    lists, model = load_word_lists(), WordEmbeddingModel(keyed)
    defining, pairs = (list(map(list, each)) for each in (lists.gender_pairs, lists.equalize_pairs))
    spared = [*lists.definitional_seeds, *(word for pair in pairs for word in pair)]
    hard_debias = KEY.module("debiasing").hard_debias
    # Neither side's time includes finding the direction, and both return a new matrix.
    peer = HardDebias().fit(model, defining, pairs)
    basis = peer.bias_direction_[np.newaxis]
    return Race(
        "`hard_debias`, whole vocabulary",
        lambda: hard_debias(vectors, basis, set(spared), lists.equalize_pairs),
        "WEFE `HardDebias.transform`",
        lambda: peer.transform(model, ignore=spared).wv.vectors,
        target=5,
        repeats=9,
    )


def timed(function: Callable[[], Any]) -> tuple[float, Any]:
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        start = time.perf_counter()
        result = function()
        return time.perf_counter() - start, result


def report(race: Race) -> bool:
    """Print the race's row, and say whether it met its target with the same result."""
    our_times, their_times = [], []
    for _ in range(race.repeats):
        seconds, ours = timed(race.ours)
        our_times.append(seconds)
        seconds, theirs = timed(race.theirs)
        their_times.append(seconds)
    our_time, their_time = statistics.median(our_times), statistics.median(their_times)
    difference = float(np.max(np.abs(ours - theirs)))
    print(
        f"| {race.task} | {race.repeats} | {our_time:.3f} | {race.peer} | {their_time:.3f} "
        f"| {their_time / our_time:.1f}x | {race.target}x | {difference:.1g} |",
        flush=True,
    )
    return their_time >= race.target * our_time and difference < 1e-4


def main() -> None:
    vectors = load_vectors()
    keyed = KeyedVectors(vectors.matrix.shape[1])
    keyed.add_vectors(vectors.words, vectors.matrix.copy())

    print(f"{len(vectors):,} x {vectors.matrix.shape[1]} vectors. Times are medians.\n")
    print(
        "| Reference | Runs | Seconds | Peer | Seconds | Speed-up | Target | Largest difference |"
    )
    print("|---|--:|--:|---|--:|--:|--:|--:|")
    met = [report(race(vectors, keyed)) for race in (debiasing, analogies)]
    sys.exit(0 if all(met) else "A solution missed its target or disagreed with its peer.")


if __name__ == "__main__":
    main()
