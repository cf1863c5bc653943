"""Cases and hints for the audit."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from embedlab import Array, Vectors
from embedlab.checks.model import Case, Exercise

from . import draw
from .draw import UNKNOWN, Rng, numbers, size, unit

Weat = tuple[list[str], list[str], list[str], list[str], Vectors]


def _direct_bias(rng: Rng) -> Iterator[Case]:
    for count, d in [(4, 3), (size(rng, 7, 9), size(rng, 5, 8))]:
        vectors, direction = draw.vocabulary(rng, count, d), numbers(rng, d)
        words = draw.sample(rng, vectors.words, count - 1)
        yield Case("a direction that is not unit length", (words, direction, vectors))
        yield Case("the opposite direction", (words, -unit(direction), vectors))
    yield Case("a word is unknown", ([UNKNOWN[0], *words], direction, vectors), edge=True)


def _weat(rng: Rng, sizes: list[int], d: int, extreme: bool = False) -> Weat:
    """Return four lists whose observed split is tied with no other."""

    def make() -> Weat:
        vectors = draw.vocabulary(rng, sum(sizes), d)
        words = iter(draw.sample(rng, vectors.words, len(vectors)))
        X, Y, A, B = ([next(words) for _ in range(count)] for count in sizes)
        return X, Y, A, B, vectors

    def rank(s: Array) -> tuple[int, float, int]:
        sums = np.array([sum(first) for first in combinations(s, sizes[0])])
        return int((sums > sums[0]).sum()), np.abs(sums[1:] - sums[0]).min(), len(sums)

    def clear(drawn: Weat) -> bool:
        x, y, a, b = (unit(np.array([drawn[4][word] for word in words])) for words in drawn[:4])
        with_a, with_b = (np.vstack([x, y]) @ rows.mean(axis=0) for rows in (a, b))
        above, gap, splits = rank(with_a - with_b)
        if gap < 5e-3 or np.std(with_a - with_b) < 0.1:
            return False
        if extreme:
            return above == 0
        # A p-value moves in steps, and has to move when a sum takes the place of a mean.
        summed = [len(a) * with_a - with_b, with_a - len(b) * with_b] if len(a) > len(b) else []
        return 0 < above < splits - 1 and all(rank(s)[0] != above for s in summed)

    return draw.until(make, clear)


def _weat_cases(rng: Rng) -> Iterator[Case]:
    yield Case("lists of equal size", _weat(rng, [3, 3, 2, 2], 3))
    yield Case("lists of different sizes", _weat(rng, [2, 4, 3, 2], size(rng, 4, 6)))
    yield Case("X is the longer list", _weat(rng, [4, 3, 1, 2], size(rng, 2, 4)))
    yield Case("X and Y are completely apart", _weat(rng, [2, 3, 2, 2], 3, extreme=True))
    *lists, vectors = _weat(rng, [3, 3, 2, 2], 3)
    padded = [[UNKNOWN[place % 3] + "s" * place, *words] for place, words in enumerate(lists)]
    yield Case("each list has an unknown word", (*padded, vectors), edge=True)


def _weat_p_value(rng: Rng) -> Iterator[Case]:
    yield from _weat_cases(rng)
    for about, gap in [("exactly", 0.0), ("within the tolerance", 1.75e-13)]:
        # Words along the axes: at any precision, the tie is either exact or well within 1e-12.
        words = draw.words(rng, 6)
        rows = np.array([[1, 0], [0, 1], [-gap, 1], [-1, 0], [1, 0], [-1, 0]])
        lists = words[:2], words[2:4], words[4:5], words[5:]
        vectors = Vectors(words, rows * rng.choice([1, 2, 4], (6, 1)))
        yield Case(f"another split ties with the observed one, {about}", (*lists, vectors), True)


def _neighbour_bias(rng: Rng) -> Iterator[Case]:
    def telling(vectors: Vectors) -> bool:
        """Say whether the dot product, the distance and the row order all pick a wrong word."""
        word, others = vectors.matrix[1], np.delete(vectors.matrix, 1, axis=0)
        cosines = unit(others) @ unit(word)
        second, first = np.argsort(cosines)[-2:]
        wrong = (others @ word).argmax(), np.linalg.norm(others - word, axis=1).argmin()
        clear = draw.no_ties(np.append(cosines, 1)) and cosines[second] > 0
        return clear and first > second and first not in wrong

    def neighbourhood(count: int, d: int, scale: float) -> tuple[Vectors, list[str]]:
        drawn = draw.until(lambda: draw.vocabulary(rng, count, d), telling)
        vectors = Vectors(drawn.words, drawn.matrix * scale)
        order = np.argsort(-unit(vectors.matrix) @ vectors.matrix[1])
        return vectors, [vectors.words[row] for row in order]

    for count, d, scale in [(6, 2, 1), (size(rng, 10, 12), size(rng, 3, 6), 0.05)]:
        vectors, (word, *near) = neighbourhood(count, d, scale)
        k = size(rng, 2, count - 3)
        yield Case("the k-th neighbour counts", (word, set(near[k - 1 :]), vectors, k))
        yield Case("the word is in the group", (word, {word, *near[: k - 1]}, vectors, k))
        yield Case("every neighbour is in the group", (word, set(near[:k]), vectors, k))
        yield Case("a single neighbour", (word, {near[0]}, vectors, 1))
    yield Case("the group has unknown words", (word, {near[1], *UNKNOWN}, vectors, 3), edge=True)
    yield Case("the group is empty", (word, set(), vectors, 2), edge=True)


def _swap_words(rng: Rng) -> Iterator[Case]:
    a, b, c, d, e = draw.words(rng, 5)
    pairs = [(a, b), (c, d)]
    yield Case("both words of a pair appear", ([a, e, b], pairs))
    yield Case("words repeat", (draw.sample(rng, [a, a, d, c, e, d], 6), pairs))
    yield Case("a word is part of a longer token", ([b + "s", "un" + c, c, e.title()], pairs))
    yield Case("there are no tokens", ([], pairs), edge=True)
    yield Case("there are no pairs", ([a, b], []), edge=True)


_WORDS = Vectors(
    ["he", "she", "pilot", "judge", "poet", "nurse"],
    np.array([[1.0, 0], [-1, 0], [4, 3], [0, 2], [3, 4], [-4, 3]]),
)
_TEST = (["pilot", "judge"], ["poet", "nurse"], ["he"], ["she"], _WORDS)

EXERCISES = [
    Exercise(
        "direct_bias",
        Case("words lean both ways", (["pilot", "nurse", "poet"], np.array([1.0, 0]), _WORDS)),
        _direct_bias,
        [
            "One word leans one way and another leans the other. Should they cancel?",
            "Work out one number for each known word. Neither a word's vector nor `direction` can "
            "be trusted to have length 1.",
            "Get each known word's cosine with the direction, apply `np.abs`, and average last.",
        ],
    ),
    Exercise(
        "weat_effect_size",
        Case("two words against two", _TEST),
        _weat_cases,
        [
            "Start with a helper for s(w). You will want it again for the p-value.",
            "Drop unknown words from all four lists. Then make one list of s for X and one for Y.",
            "Subtract the two lists' means. For the denominator, join the lists and ask `np.std` "
            "for the sample deviation, which is not its default.",
        ],
    ),
    Exercise(
        "weat_p_value",
        Case("two words against two", _TEST),
        _weat_p_value,
        [
            "s(w) does not depend on the split, so compute it once for each word.",
            "`combinations` lists every way to choose the first group; the rest is the second.",
            "Compute the statistic of each choice, count those that reach the observed one minus "
            "the tolerance, and divide by the number of choices.",
        ],
    ),
    Exercise(
        "neighbour_bias",
        Case("two neighbours", ("poet", {"pilot", "he"}, _WORDS, 2)),
        _neighbour_bias,
        [
            "Which word is always the nearest to `word`? Should it count?",
            "Score all the rows of `vectors.matrix` against the word at once, allowing for their "
            "lengths, and sort.",
            "Take the word's own row out of the running, keep the best k, count how many of those "
            "words are in the group, and divide by k.",
        ],
    ),
    Exercise(
        "swap_words",
        Case("both directions", (["he", "met", "her"], [("he", "she"), ("him", "her")])),
        _swap_words,
        [
            "If you replace pair by pair, what happens to a word that you have just replaced?",
            "Look at each token exactly once. A dictionary can tell you a word's partner.",
            "Put each pair in the dictionary both ways round. Its `get` method takes a "
            "fallback for "
            "tokens that have no partner.",
        ],
    ),
]
