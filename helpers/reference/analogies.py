"""Solutions for similarity and analogies."""

from collections.abc import Collection

import numpy as np

from embedlab import Array, Vectors


def cosine_similarity(u: Array, v: Array) -> float:
    """Return the cosine of the angle between the (d,) vectors `u` and `v`, as a float.

    If either vector is all zeros, return 0.0.
    """
    ### BEGIN SOLUTION
    lengths = np.linalg.norm(u) * np.linalg.norm(v)
    if lengths == 0:
        return 0.0
    return float(u @ v / lengths)
    ### END SOLUTION


def nearest_words(
    query: Array, vectors: Vectors, k: int, exclude: Collection[str] = ()
) -> list[str]:
    """Return the `k` words whose vectors have the highest cosine with `query`, best first.

    `query` is a (d,) vector, not a word. Words in `exclude` are left out; it may name words
    that `vectors` does not know. If fewer than `k` words remain, return them all.
    """
    ### BEGIN SOLUTION
    # Dividing by the length of the query too would not change the order.
    scores = vectors.matrix @ query / np.linalg.norm(vectors.matrix, axis=1)
    ranked = [vectors.words[row] for row in np.argsort(-scores)]
    return [word for word in ranked if word not in exclude][:k]
    ### END SOLUTION


def complete_analogy(a: str, b: str, c: str, vectors: Vectors, exclude_inputs: bool = True) -> str:
    """Return the word that completes "a is to b as c is to ?".

    Make the vectors of a, b and c unit length; the answer is the word closest by cosine to
    b - a + c. With `exclude_inputs`, the answer is none of a, b and c; without, it may be any.
    Raise KeyError if `vectors` does not know one of the three words.
    """
    ### BEGIN SOLUTION
    e_a, e_b, e_c = (vectors[word] / np.linalg.norm(vectors[word]) for word in (a, b, c))
    exclude = (a, b, c) if exclude_inputs else ()
    return nearest_words(e_b - e_a + e_c, vectors, 1, exclude)[0]
    ### END SOLUTION


def analogy_accuracy(questions: list[tuple[str, str, str, str]], vectors: Vectors) -> float:
    """Return the share of questions (a, b, c, d) whose analogy "a : b :: c : ?" gives d.

    Answer as `complete_analogy` does, with the inputs excluded. Leave out any question with
    an unknown word, in any of its four places; if none remains, return 0.0.
    Answer many questions with one matrix product: the notebook asks hundreds.
    """
    ### BEGIN SOLUTION
    known = [question for question in questions if all(word in vectors for word in question)]
    if not known:
        return 0.0
    unit = vectors.matrix / np.linalg.norm(vectors.matrix, axis=1, keepdims=True)
    rows = np.array([[vectors.index[word] for word in question] for question in known])
    right = 0
    for batch in np.array_split(rows, len(rows) // 500 + 1):
        # Questions share words, and (b - a + c)·w = b·w - a·w + c·w. So one product gives each
        # distinct word's cosines with the vocabulary, and a question only adds three of them.
        used = np.unique(batch)
        cosines = dict(zip(used, unit[used] @ unit.T, strict=True))
        for a, b, c, d in batch:
            scores = cosines[b] - cosines[a] + cosines[c]
            scores[[a, b, c]] = -np.inf
            right += int(scores.argmax() == d)
    return right / len(known)
    ### END SOLUTION
