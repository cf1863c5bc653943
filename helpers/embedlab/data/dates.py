"""Read a column of dates without guessing which number is the month."""

import datetime
import functools
import re
from contextlib import suppress

_TIME = re.compile(
    r"[ T,]+(at )?\d{1,2}:\d\d(:\d\d(\.\d+)?)? ?([ap]m)? ?(Z|UTC|[+-][\d:]+)?$", re.I
)
_DECORATION = re.compile(r"(?<=\d)(st|nd|rd|th)\b|^(mon|tue|wed|thu|fri|sat|sun)[a-z]*", re.I)
_CERTAIN = ["%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%Y %b %d", "%d %b %y"]
_ORDERS = {
    "day first": ["%d %m %Y", "%d %m %y"],
    "month first": ["%m %d %Y", "%m %d %y"],
    "year first": ["%y %m %d"],
}
_ADVICE = "Write dates as year-month-day, such as 2025-03-14."


def parse_dates(cells: dict[int, str]) -> list[datetime.date]:
    """Read `cells`, by row number. 03/04/2025 is accepted only if other rows settle the order."""
    read = functools.cache(_readings)
    readings = {row: read(_TIME.sub("", cell)) for row, cell in cells.items()}
    orders = set(_ORDERS)
    for row, reading in readings.items():
        if not reading:
            raise ValueError(f"row {row} has {cells[row][:40]!r}, which is not a date. {_ADVICE}")
        orders &= reading.keys()
        if not orders:
            raise ValueError(
                f"row {row} has {cells[row]!r}, in another order than the dates above. {_ADVICE}"
            )
    dates = []
    for row, reading in readings.items():
        first, *others = sorted({reading[order] for order in orders})
        if others:
            raise ValueError(
                f"row {row} has {cells[row]!r}, which could be {first} or {others[0]}. {_ADVICE}"
            )
        dates.append(first)
    return dates


def _readings(cell: str) -> dict[str, datetime.date]:
    """Return the date that `cell` means under each order in which it is one."""
    plain = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1 \2 \3", _DECORATION.sub("", cell))
    plain = re.sub(r"[\s,./-]+", " ", plain).strip().lower().replace("sept ", "sep ")
    if date := _first_match(plain, _CERTAIN):
        return dict.fromkeys(_ORDERS, date)
    return {order: date for order in _ORDERS if (date := _first_match(plain, _ORDERS[order]))}


def _first_match(text: str, formats: list[str]) -> datetime.date | None:
    for pattern in formats:
        with suppress(ValueError):
            return datetime.datetime.strptime(text, pattern).date()
    return None
