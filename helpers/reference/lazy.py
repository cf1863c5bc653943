"""Names from `embedlab.deep`, imported on first use: judging an answer needs no TensorFlow."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__all__ = ["keras", "progress_bar"]


class _Keras:
    def __getattr__(self, name: str) -> Any:
        return getattr(import_module("embedlab.deep").keras, name)


def progress_bar() -> Any:
    return import_module("embedlab.deep").progress_bar()


if TYPE_CHECKING:
    import keras
else:
    keras = _Keras()
