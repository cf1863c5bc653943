"""Solutions for the averaging classifier."""

import numpy as np

from embedlab import Array, Vectors


def one_hot(indices: Array, size: int) -> Array:
    """Return an (n, size) array whose row i is all 0 except for a 1 in column `indices[i]`.

    `indices` is an (n,) array of integers from 0 to size - 1. They may repeat.
    """
    ### BEGIN SOLUTION
    rows = np.zeros((len(indices), size))
    rows[np.arange(len(indices)), indices] = 1
    return rows
    ### END SOLUTION


def average_embedding(tokens: list[str], vectors: Vectors) -> Array:
    """Return the (d,) mean of the vectors of the tokens that `vectors` knows.

    Unknown tokens are left out, and a token that appears twice counts twice.
    If no token is known, or there are none, return d zeros. d is `vectors.matrix.shape[1]`.
    """
    ### BEGIN SOLUTION
    known = [vectors[token] for token in tokens if token in vectors]
    if not known:
        return np.zeros(vectors.matrix.shape[1])
    return np.mean(known, axis=0)
    ### END SOLUTION


def softmax(logits: Array) -> Array:
    """Turn scores into probabilities along the last axis, keeping the shape.

    `logits` is one row of scores (C,) or a batch of rows (n, C). The result is finite for
    any finite input, however large or negative, even if rows differ greatly in size.
    """
    ### BEGIN SOLUTION
    shifted = logits - logits.max(axis=-1, keepdims=True)
    weights = np.exp(shifted)
    return weights / weights.sum(axis=-1, keepdims=True)
    ### END SOLUTION


def cross_entropy(probabilities: Array, labels: Array) -> float:
    """Return the mean, over examples, of -ln(the probability given to the true class).

    `probabilities` is (n, C); `labels` is (n,), integers from 0 to C - 1.
    A probability below 1e-12 counts as 1e-12, so that the loss stays finite.
    """
    ### BEGIN SOLUTION
    of_truth = probabilities[np.arange(len(labels)), labels]
    losses = -np.log(np.maximum(of_truth, 1e-12))
    return float(losses.mean())
    ### END SOLUTION


def gradients(features: Array, labels: Array, W: Array, b: Array) -> tuple[Array, Array]:
    """Return (dW, db), the gradients of the mean cross-entropy of softmax(features @ W + b).

    `features` is (n, d); `labels` is (n,), integers from 0 to C - 1, and need not include
    every class. `W` and dW are (d, C); `b` and db are (C,).
    """
    ### BEGIN SOLUTION
    errors = softmax(features @ W + b) - one_hot(labels, len(b))
    errors = errors / len(labels)
    return features.T @ errors, errors.sum(axis=0)
    ### END SOLUTION


def train_softmax(
    features: Array, labels: Array, n_classes: int, learning_rate: float, epochs: int
) -> tuple[Array, Array]:
    """Return (W, b) after `epochs` steps of gradient descent, each on the whole batch.

    `features` is (n, d); `labels` is (n,), integers from 0 to n_classes - 1.
    W is (d, n_classes) and b is (n_classes,). Both start as zeros, so 0 epochs returns zeros.
    """
    ### BEGIN SOLUTION
    W = np.zeros((features.shape[1], n_classes))
    b = np.zeros(n_classes)
    for _ in range(epochs):
        dW, db = gradients(features, labels, W, b)
        W -= learning_rate * dW
        b -= learning_rate * db
    return W, b
    ### END SOLUTION


def predict_stars(features: Array, W: Array, b: Array) -> Array:
    """Return the most probable rating of each review, as an (n,) array of integers.

    `features` is (n, d), `W` is (d, C) and `b` is (C,). Ratings run from 1 to C.
    """
    ### BEGIN SOLUTION
    return (features @ W + b).argmax(axis=1) + 1
    ### END SOLUTION
