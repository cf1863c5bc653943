"""Solutions for hard debiasing (Bolukbasi et al. 2016, section 6)."""

import numpy as np

from embedlab import Array, Vectors


def bias_direction(pairs: list[tuple[str, str]], vectors: Vectors) -> Array:
    """Return the (d,) unit vector along the mean of (first word - second word) over `pairs`.

    Make each word's vector unit length before subtracting. Every word is known.
    """
    ### BEGIN SOLUTION
    ends = np.array([[vectors[first], vectors[second]] for first, second in pairs])
    ends = ends / np.linalg.norm(ends, axis=-1, keepdims=True)
    mean = (ends[:, 0] - ends[:, 1]).mean(axis=0)
    return mean / np.linalg.norm(mean)
    ### END SOLUTION


def bias_subspace(pairs: list[tuple[str, str]], vectors: Vectors, k: int) -> Array:
    """Return a (k, d) basis, with orthonormal rows, of the directions in which pairs differ most.

    Make each word's vector unit length, subtract from both words of a pair that pair's own
    mean, and stack all the results as rows. Return that matrix's top `k` right singular
    vectors, with either sign. Every word is known.
    """
    ### BEGIN SOLUTION
    ends = np.array([[vectors[first], vectors[second]] for first, second in pairs])
    ends = ends / np.linalg.norm(ends, axis=-1, keepdims=True)
    centred = ends - ends.mean(axis=1, keepdims=True)
    _, _, directions = np.linalg.svd(np.vstack(list(centred)), full_matrices=False)
    return directions[:k]
    ### END SOLUTION


def project(w: Array, basis: Array) -> Array:
    """Return the part of `w` that lies in the subspace spanned by `basis`, in the shape of `w`.

    `w` is one vector (d,) or a stack (n, d), of any length; `basis` is (k, d) with
    orthonormal rows.
    """
    ### BEGIN SOLUTION
    return w @ basis.T @ basis
    ### END SOLUTION


def neutralize(w: Array, basis: Array) -> Array:
    """Return what remains of `w` without its part in the subspace, scaled to unit length.

    `w` is one vector (d,) or a stack (n, d), treated row by row; `basis` is (k, d) with
    orthonormal rows. Raise ValueError if any remainder is shorter than 1e-6.
    """
    ### BEGIN SOLUTION
    remainder = w - project(w, basis)
    length = np.linalg.norm(remainder, axis=-1, keepdims=True)
    if np.any(length < 1e-6):
        raise ValueError("nothing remains outside the subspace")
    return remainder / length
    ### END SOLUTION


def equalize(a: Array, b: Array, basis: Array) -> tuple[Array, Array]:
    """Return the new (a, b): unit vectors that differ only inside the subspace, as mirror images.

    `a` and `b` are (d,) unit vectors; `basis` is (k, d) with orthonormal rows. With m their mean
    and v = m - project(m), each word w becomes
        v + sqrt(1 - v·v) * unit(project(w) - project(m)),
    where unit(x) is x divided by its length. Raise ValueError if the distance between the
    projections of `a` and `b` is less than 1e-6.
    """
    ### BEGIN SOLUTION
    if np.linalg.norm(project(a, basis) - project(b, basis)) < 1e-6:
        raise ValueError("the pair does not differ inside the subspace")
    m = (a + b) / 2
    v = m - project(m, basis)

    def moved(w: Array) -> Array:
        offset = project(w, basis) - project(m, basis)
        return v + np.sqrt(1 - v @ v) * offset / np.linalg.norm(offset)

    return moved(a), moved(b)
    ### END SOLUTION


def find_definitional(seed_words: list[str], vectors: Vectors) -> set[str]:
    """Return the set of the seed words and of every word that a classifier puts with them.

    Train a linear classifier of your choice on the unit-length vectors of the whole vocabulary,
    with the seeds as one class and all other words as the other. Seeds that `vectors` does not
    know take no part in training; you may keep or drop them in the result.
    """
    ### BEGIN SOLUTION
    from sklearn.linear_model import LogisticRegression

    unit = vectors.matrix / np.linalg.norm(vectors.matrix, axis=1, keepdims=True)
    is_seed = np.isin(vectors.words, seed_words)
    # Seeds are rare. Without balancing, calling every word neutral would be nearly perfect.
    classifier = LogisticRegression(C=10, class_weight="balanced").fit(unit, is_seed)
    chosen = classifier.predict(unit)
    return set(seed_words) | {vectors.words[row] for row in np.flatnonzero(chosen)}
    ### END SOLUTION


def hard_debias(
    vectors: Vectors, basis: Array, definitional: set[str], pairs: list[tuple[str, str]]
) -> Array:
    """Return the debiased (V, d) matrix, with unit rows in the order of `vectors.words`.

    Start from unit-length vectors. Equalize each pair whose two words are both known. Leave
    other definitional words as they are, and neutralize all the rest. Every known word of a
    pair counts as definitional, even if its partner is unknown. `definitional` may hold
    unknown words, and no word is in two pairs.
    """
    ### BEGIN SOLUTION
    matrix = vectors.matrix / np.linalg.norm(vectors.matrix, axis=1, keepdims=True)
    kept = set(definitional) | {word for pair in pairs for word in pair}
    neutral = np.flatnonzero([word not in kept for word in vectors.words])
    # One call would do, but a few hundred rows fit in the processor's cache, which is faster.
    for rows in np.array_split(neutral, len(neutral) // 250 + 1):
        matrix[rows] = neutralize(matrix[rows], basis)
    for first, second in pairs:
        if first in vectors and second in vectors:
            i, j = vectors.index[first], vectors.index[second]
            matrix[i], matrix[j] = equalize(matrix[i], matrix[j], basis)
    return matrix
    ### END SOLUTION
