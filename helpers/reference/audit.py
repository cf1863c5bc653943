"""Solutions for the audit of debiased vectors."""

from collections.abc import Collection
from itertools import combinations

import numpy as np

from embedlab import Array, Vectors


def direct_bias(words: list[str], direction: Array, vectors: Vectors) -> float:
    """Return the mean, over `words`, of the absolute cosine between a word and `direction`.

    `direction` is (d,) and need not be unit length. Unknown words are left out;
    at least one word is known.
    """
    ### BEGIN SOLUTION
    rows = np.array([vectors[word] for word in words if word in vectors])
    cosines = rows @ direction / (np.linalg.norm(rows, axis=1) * np.linalg.norm(direction))
    return float(np.abs(cosines).mean())
    ### END SOLUTION


def weat_effect_size(
    X: list[str], Y: list[str], A: list[str], B: list[str], vectors: Vectors
) -> float:
    """Return (mean of s over X - mean of s over Y) / (standard deviation of s over X and Y).

    s(w) is the mean cosine of w with the words of A, minus its mean cosine with those of B.
    The deviation is the sample one (ddof=1), over X and Y together. Unknown words are left out
    of all four lists, which may differ in size; each keeps at least one word.
    """
    ### BEGIN SOLUTION
    known = [np.array([vectors[w] for w in words if w in vectors]) for words in (X, Y, A, B)]
    x, y, a, b = (rows / np.linalg.norm(rows, axis=1, keepdims=True) for rows in known)
    # A mean of cosines with unit vectors is one dot product with their mean.
    lean = a.mean(axis=0) - b.mean(axis=0)
    s_x, s_y = x @ lean, y @ lean
    return float((s_x.mean() - s_y.mean()) / np.concatenate([s_x, s_y]).std(ddof=1))
    ### END SOLUTION


def weat_p_value(X: list[str], Y: list[str], A: list[str], B: list[str], vectors: Vectors) -> float:
    """Return the share of all splits of X and Y whose statistic is at least the observed one.

    A split deals the words of X and Y into a first group as large as X and a second as large
    as Y. Its statistic is the sum of s over the first minus the sum over the second, with s as
    in `weat_effect_size`. Count every split, the observed one too, and let a statistic within
    1e-12 of the observed one count as equal. Unknown words are left out of all four lists first.
    """
    ### BEGIN SOLUTION
    known = [np.array([vectors[w] for w in words if w in vectors]) for words in (X, Y, A, B)]
    x, y, a, b = (rows / np.linalg.norm(rows, axis=1, keepdims=True) for rows in known)
    s = (np.vstack([x, y]) @ (a.mean(axis=0) - b.mean(axis=0))).tolist()
    # The second group's sum is the total minus the first's. The observed split comes first.
    statistics = np.array([2 * sum(first) - sum(s) for first in combinations(s, len(x))])
    return float(np.mean(statistics >= statistics[0] - 1e-12))
    ### END SOLUTION


def neighbour_bias(word: str, group: Collection[str], vectors: Vectors, k: int) -> float:
    """Return the share of the `k` words nearest to `word`, by cosine, that are in `group`.

    `word` is known and is not its own neighbour; the vocabulary has at least `k` other words.
    `group` may hold unknown words, and `word` itself.
    """
    ### BEGIN SOLUTION
    scores = vectors.matrix @ vectors[word] / np.linalg.norm(vectors.matrix, axis=1)
    scores[vectors.index[word]] = -np.inf
    nearest = np.argsort(-scores)[:k]
    return sum(vectors.words[row] in group for row in nearest) / k
    ### END SOLUTION


def swap_words(tokens: list[str], pairs: list[tuple[str, str]]) -> list[str]:
    """Return a new list in which each word of a pair is replaced by its partner.

    Swap in both directions, and keep all other tokens. No word is in two pairs.
    """
    ### BEGIN SOLUTION
    partner = dict(pairs) | {second: first for first, second in pairs}
    return [partner.get(token, token) for token in tokens]
    ### END SOLUTION
