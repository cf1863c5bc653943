"""What the notebooks import. This package holds no answer to any exercise."""

from typing import Any

from numpy.typing import NDArray

from .checks import check, hint, needs, solution
from .data import (
    Reviews,
    Vectors,
    load_analogies,
    load_reviews,
    load_vectors,
    load_word_lists,
    save_vectors,
    tokenize,
)

Array = NDArray[Any]

__all__ = [
    "Array",
    "Reviews",
    "Vectors",
    "check",
    "hint",
    "load_analogies",
    "load_reviews",
    "load_vectors",
    "load_word_lists",
    "needs",
    "save_vectors",
    "solution",
    "tokenize",
]
