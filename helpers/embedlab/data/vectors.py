"""A vocabulary and its embedding matrix."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Vectors:
    """Word vectors: `matrix[index[word]]`, or just `vectors[word]`, is the vector of `word`.

    `matrix` has one row per word, is not normalised and is read-only. A float array is shared,
    not copied, and keeps its dtype; anything else becomes float64.
    """

    def __init__(self, words: Iterable[str], matrix: ArrayLike) -> None:
        array = np.asarray(matrix)
        if array.dtype.kind != "f":
            array = array.astype(np.float64)
        self.words: list[str] = list(words)
        self.index: dict[str, int] = {word: row for row, word in enumerate(self.words)}
        if array.ndim != 2 or len(array) != len(self.words):
            raise ValueError(
                f"The matrix needs one row per word, shape ({len(self.words)}, d), "
                f"but has shape {array.shape}."
            )
        if len(self.index) != len(self.words):
            [(word, count)] = Counter(self.words).most_common(1)
            raise ValueError(f"Each word may appear once, but {word!r} appears {count} times.")
        # Locking a view leaves the caller's own array writable.
        self.matrix: NDArray[np.floating[Any]] = array.view()
        self.matrix.flags.writeable = False

    def without_zeros(self) -> "Vectors":
        """Leave out any all-zero row, such as a padding entry: it has no direction."""
        kept = np.flatnonzero(self.matrix.any(axis=1))
        if len(kept) == len(self):
            return self
        return Vectors([self.words[row] for row in kept], self.matrix[kept])

    def __getitem__(self, word: str) -> NDArray[np.floating[Any]]:
        if not isinstance(word, str):
            raise KeyError(
                f"vectors[...] takes one word, not {type(word).__name__}. "
                "To select by row number, use vectors.matrix[...]."
            )
        if word not in self.index:
            plain = word.strip().lower()
            advice = f"Try {plain!r}." if plain in self else "Test with `word in vectors` first."
            raise KeyError(f"{word!r} is not among these {len(self):,} words. {advice}")
        row: NDArray[np.floating[Any]] = self.matrix[self.index[word]]
        return row

    def __contains__(self, word: object) -> bool:
        return word in self.index

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __len__(self) -> int:
        return len(self.words)

    def __repr__(self) -> str:
        return f"<Vectors: {len(self):,} words, {self.matrix.shape[1]} dimensions>"

    def __reduce__(self) -> tuple[Any, ...]:
        # NumPy's copies are writable, so a copy has to go through __init__ again.
        return type(self), (self.words, self.matrix)
