"""Choose the reader for a source of vectors or reviews."""

from embedlab.data.bundled import bundled_reviews, bundled_vectors
from embedlab.data.reviews import Reviews
from embedlab.data.vectors import Vectors


def load_vectors(source: str = "bundled", limit: int | None = None) -> Vectors:
    """Load float32 word vectors, or only the first `limit` of them."""
    return bundled_vectors(limit)


def load_reviews(source: str = "starter", split: str | None = None) -> Reviews:
    """Load the "train", "dev" or "test" split of some reviews, or all of them."""
    return bundled_reviews(source, split)
