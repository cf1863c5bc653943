"""Random ingredients for cases. Numbers are rounded, so that a failing input is easy to read."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from embedlab import Array, Vectors

T = TypeVar("T")
Rng = np.random.Generator

_SYLLABLES = [consonant + vowel for consonant in "blmrtvz" for vowel in "aeo"]
UNKNOWN = ("qwx", "xqz", "zzq")


def size(rng: Rng, low: int, high: int) -> int:
    """Return an integer from `low` to `high`, both included."""
    return int(rng.integers(low, high + 1))


def numbers(rng: Rng, *shape: int) -> Array:
    """Return numbers of either sign, none of them zero."""
    return np.round(rng.uniform(0.1, 2, shape), 1) * rng.choice([-1, 1], shape)


def unit(rows: Array) -> Array:
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)


def words(rng: Rng, count: int) -> list[str]:
    """Return distinct made-up words. Most other endings would also spell real ones, some rude."""
    base = len(_SYLLABLES)
    picks = rng.choice(base**2, count, replace=False)
    return [_SYLLABLES[pick // base] + _SYLLABLES[pick % base] + "p" for pick in picks]


def vocabulary(rng: Rng, count: int, d: int) -> Vectors:
    """Return vectors of very different lengths, so that cosine and dot product disagree."""
    lengths = rng.permutation(np.resize([0.5, 1, 2, 4], count))[:, None]
    return Vectors(words(rng, count), numbers(rng, count, d) * lengths)


def sample(rng: Rng, items: list[str], count: int) -> list[str]:
    return [items[place] for place in rng.permutation(len(items))[:count]]


def pair_up(items: list[str]) -> list[tuple[str, str]]:
    return list(zip(items[::2], items[1::2], strict=True))


def basis(rng: Rng, k: int, d: int) -> Array:
    """Return k orthonormal rows that follow no axis."""
    q, r = np.linalg.qr(rng.normal(size=(d, k)))
    return (q * np.sign(np.diag(r))).T


def until(make: Callable[[], T], good: Callable[[T], object]) -> T:
    """Draw again until the draw is `good`."""
    for _ in range(20_000):
        if good(drawn := make()):
            return drawn
    raise ValueError("No draw met a case's conditions; loosen them.")


def no_ties(scores: Array, gap: float = 2e-3) -> bool:
    """Say whether scores are far enough apart that rounding cannot reorder them."""
    return bool(np.all(np.diff(np.sort(scores)) > gap))
