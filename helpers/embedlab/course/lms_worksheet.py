"""Read Moodle's grading worksheet, for what its download lacks: email addresses and lateness."""

import csv
import re
from datetime import timedelta
from pathlib import Path

from ..errors import CourseError
from .lms import Upload

_SECONDS = {"year": 365 * 86400, "day": 86400, "hour": 3600, "min": 60, "sec": 1}
_AMOUNT = rf"(\d+) ({'|'.join(_SECONDS)})s? "


def apply_worksheet(path: Path, uploads: list[Upload]) -> None:
    if any(upload.lms != "Moodle" for upload in uploads):
        raise CourseError("A grading worksheet goes only with a download from Moodle.")
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            table = csv.DictReader(file, restval="")
            if not {"Identifier", "Status"} <= set(table.fieldnames or ()):
                raise CourseError(
                    f"{path} has no Identifier and Status columns. "
                    "Download the grading worksheet with Moodle's language set to English."
                )
            rows = {row["Identifier"].removeprefix("Participant "): row for row in table}
    except (OSError, UnicodeError, csv.Error) as error:
        raise CourseError(f"{path} cannot be read: {error}.") from error
    for upload in uploads:
        if not (row := rows.get(upload.lms_id)):
            raise CourseError(f"{path} does not list {upload.label}. Is it this assignment's?")
        # The status, unlike the dates, needs no time zone and allows for Moodle's extensions.
        late = re.search(rf"(?:{_AMOUNT})+late\b", row["Status"])
        amounts = re.findall(_AMOUNT, late[0]) if late else []
        upload.late_by = timedelta(seconds=sum(int(n) * _SECONDS[unit] for n, unit in amounts))
        upload.email = row.get("Email address", "")
