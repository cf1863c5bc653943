"""Choose the reader for a source of vectors or reviews."""

import os
from numbers import Integral
from pathlib import Path

from embedlab.data.bundled import CORPORA, bundled_reviews, bundled_vectors
from embedlab.data.cebab import cebab_reviews
from embedlab.data.review_files import read_reviews
from embedlab.data.reviews import SPLITS, Reviews
from embedlab.data.vector_files import read_vectors
from embedlab.data.vectors import Vectors


def load_vectors(source: str | os.PathLike[str] = "bundled", limit: int | None = None) -> Vectors:
    """Load float32 word vectors, or only the first `limit` of them.

    `source` is "bundled" or the path of a GloVe, word2vec or fastText .vec file, which may be
    gzipped or in a zip.
    """
    if limit is not None and (not isinstance(limit, Integral) or limit < 1):
        raise ValueError(f"limit must be None or a whole number from 1, not {limit!r}.")
    if source == "bundled":
        return bundled_vectors(limit)
    return read_vectors(Path(source).expanduser(), limit)


def load_reviews(source: str | os.PathLike[str] = "starter", split: str | None = None) -> Reviews:
    """Load the "train", "dev" or "test" split of some reviews, or all of them.

    `source` is "starter", "word_order" or "feed" (bundled; model-written and model-labelled),
    "cebab" (real reviews, downloaded once), or the path of a CSV, TSV or xlsx file.
    """
    if split is not None and split not in SPLITS:
        raise ValueError(f"split must be 'train', 'dev', 'test' or None, not {split!r}.")
    if isinstance(source, str) and source in CORPORA:
        return bundled_reviews(source, split)
    if source == "cebab":
        return cebab_reviews(split)
    path = Path(source).expanduser()
    if not path.is_file():
        names = ", ".join(map(repr, [*CORPORA, "cebab"]))
        raise FileNotFoundError(f"There is no file {path.absolute()}. Give a file, or {names}.")
    return read_reviews(path, split)
