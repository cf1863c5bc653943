"""Solutions for the LSTM classifier."""

from __future__ import annotations

import numpy as np

from embedlab import Array, Vectors

from .lazy import keras, progress_bar


def rnn_last_state(embeddings: Array, Wx: Array, Wh: Array, b: Array) -> Array:
    """Read the rows of `embeddings` in order and return the final state h, of shape (units,).

    h starts as zeros, and each row x updates it to tanh(x @ Wx + h @ Wh + b).
    `embeddings` is (T, d) with T >= 1, `Wx` is (d, units), `Wh` is (units, units), `b` is (units,).
    """
    ### BEGIN SOLUTION
    h = np.zeros(len(b))
    for x in embeddings:
        h = np.tanh(x @ Wx + h @ Wh + b)
    return h
    ### END SOLUTION


def to_padded_indices(token_lists: list[list[str]], vectors: Vectors, max_len: int) -> Array:
    """Return an (n, max_len) array of integers with one row for each list of tokens.

    A token becomes `vectors.index[token] + 1`. Unknown tokens are dropped first; then the
    first `max_len` of the rest are kept, and the row is filled with 0 on the right.
    A list with no known token becomes a row of 0.
    """
    ### BEGIN SOLUTION
    padded = np.zeros((len(token_lists), max_len), dtype=int)
    for row, tokens in enumerate(token_lists):
        indices = [vectors.index[token] + 1 for token in tokens if token in vectors]
        indices = indices[:max_len]
        padded[row, : len(indices)] = indices
    return padded
    ### END SOLUTION


def embedding_layer(E: Array) -> keras.layers.Embedding:
    """Return a Keras Embedding layer that looks up the rows of `E`, which is (V, d).

    Its table is (V + 1, d): a row of zeros for the padding index 0, then the rows of `E`.
    The layer is already built, is frozen (not trainable), and masks index 0.
    """
    ### BEGIN SOLUTION
    table = np.vstack([np.zeros(E.shape[1]), E])
    layer = keras.layers.Embedding(*table.shape, mask_zero=True, trainable=False)
    layer.build()
    layer.set_weights([table])
    return layer
    ### END SOLUTION


def build_lstm(E: Array, units: int, n_classes: int) -> keras.Model:
    """Return an untrained Keras model from (n, T) indices to (n, n_classes) probabilities.

    The indices pass through `embedding_layer(E)` and an LSTM of `units` units. The model
    accepts any length T. Padding on the right does not change its output; word order does.
    You may add dropout or further layers.
    """
    ### BEGIN SOLUTION
    return keras.Sequential(
        [
            keras.Input(shape=(None,), dtype="int32"),
            embedding_layer(E),
            # Optional, down to the last LSTM: these add about 3 points on real reviews.
            keras.layers.Dropout(0.4),
            keras.layers.Dense(128, activation="relu"),
            keras.layers.Dropout(0.2),
            keras.layers.LSTM(units, return_sequences=True),
            keras.layers.Dropout(0.3),
            keras.layers.LSTM(units),
            keras.layers.Dense(n_classes, activation="softmax"),
        ]
    )
    ### END SOLUTION


def train_lstm(model: keras.Model, x: Array, labels: Array, epochs: int) -> keras.callbacks.History:
    """Compile `model`, fit it to `x` and `labels` for `epochs` epochs, and return the History.

    `model` is any Keras model from indices to class probabilities; `labels` is (n,), integers
    from 0. Minimise cross-entropy with an optimiser of your choice. Training changes the
    model's weights, but whatever is frozen must stay frozen.
    """
    ### BEGIN SOLUTION
    steps = epochs * int(np.ceil(len(x) / 64))
    schedule = keras.optimizers.schedules.CosineDecay(0.01, steps)
    model.compile(
        optimizer=keras.optimizers.Adam(learning_rate=schedule, weight_decay=0.1),
        loss="sparse_categorical_crossentropy",
        metrics=["accuracy"],
    )
    return model.fit(x, labels, batch_size=64, epochs=epochs, verbose=0, callbacks=[progress_bar()])
    ### END SOLUTION
