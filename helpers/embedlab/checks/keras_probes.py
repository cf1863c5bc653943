"""Try out a student's Keras objects and return raw numbers, for `keras_faults` to judge."""

from collections.abc import Callable
from typing import Any

import numpy as np

Function = Callable[..., Any]


def _embedding(function: Function, args: list[Any], extra: None) -> Any:
    from ..deep import keras

    layer = function(*args)
    if not isinstance(layer, keras.layers.Embedding):
        return layer
    if not layer.built:
        return {"built": False}
    indices = np.arange(layer.input_dim)[None]
    return {
        "built": True,
        "rows": np.asarray(layer(indices))[0],
        "trainable": len(layer.trainable_weights),
        "mask": layer.compute_mask(indices),
    }


def _classifier(function: Function, args: list[Any], x: Any) -> Any:
    from ..deep import keras

    model = function(*args)
    if not isinstance(model, keras.Model):
        return model
    padded = np.pad(x, ((0, 0), (0, 2)))
    try:
        if not model.built:
            model(x)
        shapes = [list(weight.shape) for weight in model.trainable_weights]
        # Weights of our own make the verdict independent of the student's initialisers.
        _scatter(model, 0.4)
        both = np.asarray(model(np.vstack([x, x[:, ::-1]])))
        after_padding = np.asarray(model(padded))
        _scatter(model, 30)
        sharpest = np.asarray(model(x[:, :1])).max()
    except Exception as error:
        return {"refused": " ".join(str(error).split())}
    return {
        "output": both[: len(x)],
        "reversed": both[len(x) :],
        "padded": after_padding,
        "sharpest": sharpest,
        "trainable": shapes,
        "frozen": [np.asarray(w) for w in model.non_trainable_weights if len(w.shape) == 2],
    }


def _scatter(model: Any, scale: float) -> None:
    rng = np.random.default_rng(0)
    for weight in model.trainable_weights:
        # Positive offsets keep rectified units alive.
        values = rng.normal(scale=scale, size=weight.shape)
        weight.assign(np.abs(values) if values.ndim == 1 else values)


def _training(function: Function, args: list[Any], extra: None) -> Any:
    from ..deep import keras

    _, x, labels, epochs = args
    x, labels = x.copy(), labels.copy()
    words, classes = int(x.max()) + 1, int(labels.max()) + 1
    # One weight per word and position, from zeros: any step downhill learns the order.
    lookup = keras.layers.Embedding(words, words, embeddings_initializer="identity")
    lookup.trainable = False
    model = keras.Sequential(
        [
            keras.Input(x.shape[1:], dtype="int32"),
            lookup,
            keras.layers.Flatten(),
            keras.layers.Dense(classes, "softmax", use_bias=False, kernel_initializer="zeros"),
            # Hides the logits, with which Keras would make up for from_logits=True.
            keras.layers.Rescaling(1.0),
        ]
    )
    history = function(model, args[1], args[2], epochs)
    is_history = isinstance(history, keras.callbacks.History) and "loss" in history.history
    return {
        "output": np.asarray(model(x)),
        "table": np.asarray(lookup.weights[0]),
        "trainable": len(lookup.trainable_weights),
        "epochs": history.params["epochs"] if is_history else None,
        "penalty": _penalty(model, classes),
    }


def _penalty(model: Any, classes: int) -> float:
    """Return the model's own loss for giving the true class a probability of one in a million."""
    from ..deep import keras

    prediction = np.full((1, classes), 1e-6, dtype="float32")
    prediction[0, 1] = 1 - 1e-6 * (classes - 1)
    for truth in (np.zeros(1, dtype="int32"), np.eye(classes, dtype="float32")[:1]):
        try:
            y, y_pred = map(keras.ops.convert_to_tensor, (truth, prediction))
            return float(model.compute_loss(y=y, y_pred=y_pred))
        except Exception:
            continue  # The loss takes one-hot labels, or the model was never compiled.
    return 0.0


PROBES: dict[str, Callable[[Function, list[Any], Any], Any]] = {
    "embedding": _embedding,
    "classifier": _classifier,
    "training": _training,
}
