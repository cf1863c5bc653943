"""Read a user's own reviews from a table."""

import hashlib
import re
from pathlib import Path

import numpy as np

from embedlab.data.dates import parse_dates
from embedlab.data.reviews import SPLITS, Reviews
from embedlab.data.tables import read_table

# A column's cells, by row number.
Column = dict[int, str]

_ROLES = {
    **dict.fromkeys(["text", "review", "reviews", "reviewtext"], "text"),
    **dict.fromkeys(["stars", "star", "rating", "ratings", "starrating"], "stars"),
    **dict.fromkeys(["date", "dates", "reviewdate"], "date"),
    "split": "split",
}
_SPLIT_NAMES = {name: name for name in SPLITS} | {
    "training": "train",
    "val": "dev",
    "valid": "dev",
    "validation": "dev",
}
_STARS = re.compile(r"0?([1-5])([.,]0+)?(\s*(/|of|out of)\s*5(\.0)?)?[\s-]*(stars?|★)?", re.I)
_DEAL = ["train"] * 8 + ["dev", "test"]


def read_reviews(path: Path, split: str | None) -> Reviews:
    try:
        columns = _columns(path)
        texts = [_text(*cell) for cell in columns["text"].items()]
        stars = [_stars(*cell) for cell in columns["stars"].items()]
        dates = parse_dates(columns["date"]) if "date" in columns else None
        rows = _rows_of(split, columns.get("split"), texts, stars)
    except ValueError as error:
        raise ValueError(f"{path.name}: {error}") from None
    return Reviews(
        texts=[texts[row] for row in rows],
        stars=np.array(stars, dtype=np.int64)[rows],
        dates=[dates[row] for row in rows] if dates else None,
        origin=f"{path.name}, {split} split" if split else path.name,
    )


def _role(heading: str) -> str | None:
    return _ROLES.get(re.sub(r"\([^()]*\)|[\W_]", "", heading.lower()))


def _columns(path: Path) -> dict[str, Column]:
    table = read_table(path, lambda cells: {"text", "stars"} <= set(map(_role, cells)))
    if not table:
        raise ValueError(
            "found no header. One of the first rows must name a 'text' or 'review' column "
            "and a 'stars' or 'rating' column."
        )
    header_row, header = table[0]
    # Joining two exports repeats the header.
    body = [(row, cells) for row, cells in table if cells != header]
    if not body:
        raise ValueError(f"there are no reviews under the header in row {header_row}.")
    places: dict[str, int] = {}
    for place, heading in enumerate(header):
        if (role := _role(heading)) and places.setdefault(role, place) != place:
            raise ValueError(
                f"row {header_row} has both {header[places[role]]!r} and {heading!r}. "
                f"Rename the one that does not hold the {role}."
            )
    columns = {
        role: {row: cells[place] if place < len(cells) else "" for row, cells in body}
        for role, place in places.items()
    }
    return {
        role: column
        for role, column in columns.items()
        if role in ("text", "stars") or any(column.values())
    }


def _text(row: int, cell: str) -> str:
    if not cell:
        raise ValueError(f"row {row} has no review text. Fill it in or delete the row.")
    return cell


def _stars(row: int, cell: str) -> int:
    if match := _STARS.fullmatch(cell):
        return int(match[1])
    if re.fullmatch("(★|⭐\ufe0f?){1,5}☆{0,4}", cell):
        return cell.count("★") + cell.count("⭐")
    found = f"the rating {cell[:40]!r}" if cell else "no rating"
    raise ValueError(f"row {row} has {found}. It needs a whole number of stars from 1 to 5.")


def _split(row: int, cell: str) -> str:
    if cell.lower() not in _SPLIT_NAMES:
        raise ValueError(f"row {row} has the split {cell[:40]!r}. Use train, dev or test.")
    return _SPLIT_NAMES[cell.lower()]


def _rows_of(
    split: str | None, column: Column | None, texts: list[str], stars: list[int]
) -> list[int]:
    if split is None:
        return list(range(len(texts)))
    splits = [_split(*cell) for cell in column.items()] if column else _deal(texts, stars)
    if split not in splits:
        cause = "no row names it" if column else f"splitting takes {len(_DEAL)} different reviews"
        raise ValueError(f"the {split} split is empty: {cause}.")
    return [row for row, name in enumerate(splits) if name == split]


def _deal(texts: list[str], stars: list[int]) -> list[str]:
    """Split 80/10/10 within each rating, whatever the row order, keeping copies together."""
    digests = [hashlib.sha256(text.casefold().encode()).digest() for text in texts]
    dealt: dict[bytes, str] = {}
    for _, digest in sorted(zip(stars, digests, strict=True)):
        dealt.setdefault(digest, _DEAL[len(dealt) % len(_DEAL)])
    return [dealt[digest] for digest in digests]
