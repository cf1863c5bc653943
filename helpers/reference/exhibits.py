"""Results of earlier notebooks, as numbers that a later notebook can use without their code.

`embedlab.exhibits` unpacks them, and scripts/make_exhibits.py stores the bundled vectors' copy.
"""

import numpy as np

from embedlab import Array, Vectors, load_analogies, load_word_lists
from embedlab.exhibits import CannotDebias

from .analogies import analogy_accuracy
from .debiasing import bias_direction, find_definitional, hard_debias

Pairs = list[tuple[str, str]]


def audit_exhibit(vectors: Vectors) -> dict[str, Array]:
    """Debias `vectors` for gender and, if they know an age pair, separately for age."""
    lists = load_word_lists()
    gender_pairs, age_pairs = _known(lists.gender_pairs, vectors), _known(lists.age_pairs, vectors)
    if not gender_pairs:
        raise CannotDebias("These vectors know no pair such as he and she.")
    # As in the debiasing notebook, professions are taken off the classifier's list.
    definitional = find_definitional(lists.definitional_seeds, vectors) - set(lists.professions)
    debiased, exhibit = _debias("gender", vectors, gender_pairs, definitional, lists.equalize_pairs)
    if age_pairs:
        exhibit |= _debias("age", vectors, age_pairs, set(), lists.age_pairs)[1]

    asked = {
        category: known
        for category, questions in load_analogies().items()
        if (known := [q for q in questions if all(word in vectors for word in q)])
    }
    accuracy = [[analogy_accuracy(qs, v) for v in (vectors, debiased)] for qs in asked.values()]
    return exhibit | {
        "analogy_categories": np.array(list(asked), dtype=str),
        "analogy_counts": np.array([len(questions) for questions in asked.values()], dtype=int),
        "analogy_accuracy": np.array(accuracy).reshape(-1, 2),
    }


def _known(pairs: Pairs, vectors: Vectors) -> Pairs:
    return [(first, second) for first, second in pairs if first in vectors and second in vectors]


def _debias(
    name: str, vectors: Vectors, defining: Pairs, definitional: set[str], pairs: Pairs
) -> tuple[Vectors, dict[str, Array]]:
    """Return the debiased vectors, and their compact form under keys that start with `name`.

    A new row is `scale * old row + shift * direction`, except for the equalized words, which
    take in their partner's row too and so are stored whole.
    """
    old = vectors.matrix.astype(np.float64)
    precise = Vectors(vectors.words, old)
    direction = bias_direction(defining, precise)
    new = hard_debias(precise, direction[np.newaxis], definitional, pairs)

    old_along, new_along = old @ direction, new @ direction
    scale = (np.vecdot(new, old) - new_along * old_along) / (np.vecdot(old, old) - old_along**2)
    kept = definitional | {word for pair in pairs for word in pair}
    equalized = [vectors.index[word] for pair in _known(pairs, vectors) for word in pair]
    return Vectors(vectors.words, new.astype(np.float32)), {
        f"{name}_direction": direction.astype(np.float32),
        f"{name}_scale": scale.astype(np.float32),
        f"{name}_shift": (new_along - scale * old_along).astype(np.float32),
        f"{name}_spared": np.flatnonzero([word in kept for word in vectors.words]),
        f"{name}_equalized": np.array(equalized, dtype=int),
        f"{name}_equalized_rows": new[equalized].astype(np.float32),
    }
