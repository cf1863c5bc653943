"""A progress bar that is one self-updating output: no widget, and nothing on stderr."""

from collections.abc import Collection, Iterable, Iterator
from html import escape
from time import monotonic
from typing import TypeVar

from IPython import get_ipython
from IPython.display import DisplayHandle
from tqdm import tqdm

T = TypeVar("T")

_SECONDS_BETWEEN_DRAWS = 0.1
_COUNTS = "{n_fmt}/{total_fmt} [{elapsed}<{remaining}{postfix}]"


class Bar:
    """A bar that is full after `total` calls of `update`. Outside IPython it shows nothing."""

    def __init__(self, total: int, label: str) -> None:
        self._total, self._label, self._done = total, label, 0
        self._started = self._drawn = monotonic()
        self._output = DisplayHandle() if get_ipython() else None
        if self._output:
            self._output.display(self._views(""), raw=True)

    def update(self, note: str = "") -> None:
        """Count one step, and show `note`, such as the latest loss, beside the bar."""
        self._done += 1
        due = self._done == self._total or monotonic() - self._drawn >= _SECONDS_BETWEEN_DRAWS
        if self._output and due:
            self._drawn = monotonic()
            self._output.update(self._views(note), raw=True)

    def _views(self, note: str) -> dict[str, str]:
        elapsed = monotonic() - self._started
        meter = tqdm.format_meter(
            self._done, self._total, elapsed, postfix=note, bar_format="|{bar:20}| " + _COUNTS
        )
        label, counts = escape(self._label), escape(meter.split("|", 2)[-1].strip())
        bar = f'<progress value="{self._done}" max="{self._total}"></progress>'
        return {
            "text/plain": f"{self._label} {meter}",
            "text/html": f"<label>{label} {bar} {counts}</label>",
        }


def track(iterable: Iterable[T], label: str) -> Iterator[T]:
    """Yield the items of a finite `iterable`, with a bar that advances as each is finished."""
    items = iterable if isinstance(iterable, Collection) else list(iterable)
    bar = Bar(len(items), label)
    for item in items:
        yield item
        bar.update()
