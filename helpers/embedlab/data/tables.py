"""Find the table in a CSV, TSV or xlsx file, by its header."""

import csv
import io
import itertools
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path

MAX_BYTES = 200_000_000
MAX_ROWS = 1_100_000
MAX_TITLE_ROWS = 50

# openpyxl has no error of its own for a damaged workbook.
_DAMAGE = zipfile.BadZipFile, zlib.error, EOFError, LookupError, OSError, RuntimeError, SyntaxError

# Rows are numbered as a spreadsheet shows them.
Row = tuple[int, list[str]]
HeaderTest = Callable[[list[str]], bool]


def read_table(path: Path, is_header: HeaderTest) -> list[Row]:
    """Return the header and the rows under it that are not blank, or [] if there is no header."""
    _check_size(path.stat().st_size)
    data = path.read_bytes()
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError("this is an old .xls or password-protected workbook. Save it as .xlsx.")
    if data.startswith(b"PK\x03\x04"):
        return _workbook_table(data, is_header)
    return _text_table(data, is_header)


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(f"it holds {size:,} bytes; the limit is {MAX_BYTES:,}. Use fewer rows.")


def _from_header(rows: Iterable[list[str]], is_header: HeaderTest) -> list[Row]:
    table: list[Row] = []
    for number, raw in enumerate(rows, 1):
        if number > MAX_ROWS:
            raise ValueError(f"it is past the limit of {MAX_ROWS:,} rows. Use fewer.")
        cells = [cell.strip() for cell in raw]
        if any(cells) and (table or is_header(cells)):
            table.append((number, cells))
        elif not table and number > MAX_TITLE_ROWS:
            break
    return table


def _text_table(data: bytes, is_header: HeaderTest) -> list[Row]:
    try:
        text = io.StringIO(data.decode("utf-8-sig"), newline=None)
    except UnicodeDecodeError as error:
        line = len(error.object[: error.start + 1].splitlines())
        raise ValueError(f'line {line} is not UTF-8. Save it as "CSV UTF-8" or xlsx.') from None
    # A title may have any punctuation, so the delimiter is the one that reveals the header.
    for index in range(MAX_TITLE_ROWS + 1):
        start, line_text = text.tell(), text.readline()
        for delimiter in ",;\t|":
            with suppress(csv.Error):
                cells = next(csv.reader([line_text], delimiter=delimiter, skipinitialspace=True))
                if is_header(cells):
                    text.seek(start)
                    rows = _records(text, delimiter, index + 1)
                    return _from_header(itertools.chain([[]] * index, rows), is_header)
    return []


def _records(text: Iterable[str], delimiter: str, number: int) -> Iterator[list[str]]:
    width = 0
    try:
        for cells in csv.reader(text, delimiter=delimiter, skipinitialspace=True, strict=True):
            filled = max((place for place, cell in enumerate(cells, 1) if cell.strip()), default=0)
            width = width or filled
            if filled > width:
                raise ValueError(
                    f"row {number} has {filled} cells, but the header has {width}. "
                    f"Put double quotes around a text that contains {delimiter!r}."
                )
            yield cells
            number += 1
    except csv.Error as error:
        raise ValueError(
            f"row {number} has a stray double quote or an overlong cell ({error}). "
            'Write a text that contains quotes like this: "the ""fresh"" fish".'
        ) from None


def _workbook_table(data: bytes, is_header: HeaderTest) -> list[Row]:
    import openpyxl

    tables = {}
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check_size(sum(member.file_size for member in archive.infolist()))
        # openpyxl warns about styles and extensions, which do not affect the values.
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            with closing(book):
                for sheet in book.worksheets:
                    if sheet.sheet_state == "visible":
                        # Some programs record a wrong size, which would drop rows silently.
                        sheet.reset_dimensions()
                        rows = (list(map(_cell_text, row)) for row in sheet.values)
                        if table := _from_header(rows, is_header):
                            tables[sheet.title] = table
    except _DAMAGE:
        raise ValueError("this is not a readable xlsx workbook. Save it as xlsx or CSV.") from None
    if len(tables) > 1:
        raise ValueError(f"the sheets {', '.join(map(repr, tables))} each hold a table. Keep one.")
    return next(iter(tables.values()), [])


def _cell_text(value: object) -> str:
    # Excel stores a carriage return as this escape, and openpyxl passes it on.
    return "" if value is None else str(value).replace("_x000D_", "").replace("\r\n", "\n")
