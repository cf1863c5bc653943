"""Ready-made results for the audit notebook, which must not hold earlier notebooks' answers.

For the bundled vectors they are stored as numbers. For any others, the answer key computes them.
"""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from embedlab import Array, Vectors
from embedlab.checks.key import KEY_VARIABLE, study_key
from embedlab.data.bundled import FILES

AUDIT_FILE = FILES / "audit_exhibit.npz"


class CannotDebias(Exception):
    """These vectors cannot be debiased here. The message tells the reader why."""


@dataclass(frozen=True, eq=False)
class Debiased:
    """Unit `vectors` after hard debiasing along `direction`. `spared` were not neutralized."""

    direction: Array
    vectors: Vectors
    spared: frozenset[str]

    def __repr__(self) -> str:
        return f"<Debiased: {len(self.vectors):,} words, {len(self.spared):,} not neutralized>"


@dataclass(frozen=True)
class AnalogyScore:
    """Accuracy on some `questions` before and after debiasing for gender."""

    questions: int
    before: float
    after: float


@dataclass(frozen=True)
class Audit:
    """`age` is None if the vectors know no age pair. `analogies` is keyed by category."""

    gender: Debiased
    age: Debiased | None
    analogies: dict[str, AnalogyScore]


def load_audit(vectors: Vectors) -> Audit:
    """Return `vectors` debiased for gender and for age, and their analogy scores."""
    with np.load(AUDIT_FILE) as stored:
        if stored["fingerprint"] == fingerprint(vectors):
            return unpack_audit(stored, vectors)
    key = study_key()
    if key is None:
        raise CannotDebias(
            "Debiasing other vectors than the bundled ones takes the answer key, which comes with "
            f"`embedlab lab`. (Instructors: set {KEY_VARIABLE} to the helpers/reference folder.)"
        )
    return unpack_audit(key.module("exhibits").audit_exhibit(vectors), vectors)


def fingerprint(vectors: Vectors) -> str:
    digest = hashlib.sha256("\n".join(vectors.words).encode())
    digest.update(np.ascontiguousarray(vectors.matrix, dtype="<f4").data)
    return digest.hexdigest()


def unpack_audit(exhibit: Mapping[str, Array], vectors: Vectors) -> Audit:
    scores = zip(
        exhibit["analogy_categories"].tolist(),
        exhibit["analogy_counts"].tolist(),
        exhibit["analogy_accuracy"].tolist(),
        strict=True,
    )
    return Audit(
        gender=_unpack("gender", exhibit, vectors),
        age=_unpack("age", exhibit, vectors) if "age_direction" in exhibit else None,
        analogies={category: AnalogyScore(count, *both) for category, count, both in scores},
    )


def _unpack(name: str, exhibit: Mapping[str, Array], vectors: Vectors) -> Debiased:
    direction = exhibit[f"{name}_direction"]
    matrix = exhibit[f"{name}_scale"][:, np.newaxis] * vectors.matrix
    matrix += np.outer(exhibit[f"{name}_shift"], direction)
    matrix[exhibit[f"{name}_equalized"]] = exhibit[f"{name}_equalized_rows"]
    spared = frozenset(vectors.words[row] for row in exhibit[f"{name}_spared"])
    return Debiased(direction, Vectors(vectors.words, matrix), spared)
