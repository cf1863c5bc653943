"""Marks out of the gradebook: `nbgrader export` plug-ins, and the rows that they write."""

import csv
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from nbgrader.api import Base, Gradebook
from nbgrader.coursedir import CourseDirectory
from nbgrader.plugins import ExportPlugin
from sqlalchemy import make_url, select
from traitlets import default

from ..errors import CourseError
from .record import Finding, read_record

COLLECTED = "collected"


@dataclass(frozen=True)
class Receipt:
    """What `embedlab collect` learnt of a submission. `late` is None if the archive cannot say."""

    lms: str
    lms_id: str
    late: bool | None = None
    timestamp: str = ""
    enrolled: bool = False
    refused: str = ""


class Student(NamedTuple):
    id: str
    first_name: str | None = None
    last_name: str | None = None
    email: str | None = None
    lms_user_id: str | None = None

    @property
    def name(self) -> str:
        return " ".join(filter(None, (self.first_name, self.last_name)))

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id


class Cell(NamedTuple):
    notebook: str
    name: str
    points: float


class Grade(NamedTuple):
    points: float | None
    extra: float
    manual: bool
    pending: bool


@dataclass
class Mark:
    """One student on one assignment. `state` is a record's, or "missing"."""

    student: Student
    receipt: Receipt | None
    state: str = "missing"
    timestamp: datetime | None = None
    late: bool = False
    penalty: float = 0.0
    grades: dict[Cell, Grade] = field(default_factory=dict)
    flags: list[str] = field(default_factory=list)
    findings: dict[str, Finding] = field(default_factory=dict)

    @property
    def counts(self) -> bool:
        return self.state in ("graded", "flagged")

    @property
    def excused(self) -> bool:
        """Whether the LMS calls it late, and the gradebook does not."""
        return bool(self.receipt and self.receipt.late and not self.late)

    @property
    def raw_score(self) -> float:
        earned = (g.points + g.extra for g in self.grades.values() if g.points is not None)
        return round(sum(earned, 0.0), 10)

    @property
    def score(self) -> float:
        return max(0.0, round(self.raw_score - self.penalty, 10))

    @property
    def pending(self) -> list[Cell]:
        return [cell for cell, grade in self.grades.items() if grade.pending and self.counts]


@dataclass(frozen=True)
class Sheet:
    """One assignment, with a mark for every student."""

    name: str
    duedate: datetime | None
    cells: list[Cell]
    marks: list[Mark]

    @property
    def max_score(self) -> float:
        return sum((cell.points for cell in self.cells), 0.0)


def receipts_file(course: CourseDirectory, assignment: str) -> Path:
    return Path(course.root, COLLECTED, f"{assignment}.json")


def read_receipts(course: CourseDirectory, assignment: str) -> dict[str, Receipt]:
    path = receipts_file(course, assignment)
    try:
        entries = json.loads(path.read_bytes()) if path.exists() else {}
        return {student: Receipt(**entry) for student, entry in entries.items()}
    except (ValueError, TypeError, AttributeError) as error:
        raise CourseError(f"{path} is damaged. Delete it, and collect again.") from error


def open_gradebook(course: CourseDirectory) -> Gradebook:
    url = make_url(course.db_url)
    if url.get_backend_name() == "sqlite" and not Path(url.database or "").is_file():
        raise CourseError("This course has no gradebook yet. Run `embedlab build` first.")
    return Gradebook(course.db_url, course.course_id)


def read_students(gradebook: Gradebook) -> list[Student]:
    rows = _rows(gradebook, "student", *Student._fields, order=("last_name", "first_name"))
    return [Student(*row) for row in rows]


def read_sheets(gradebook: Gradebook, course: CourseDirectory, names: Sequence[str]) -> list[Sheet]:
    """Return the marks for the assignments in `names`, or for all if it is empty.

    This reads whole tables, because nbgrader's own properties cost several queries per mark.
    """
    found = _rows(gradebook, "assignment", "id", "name", "duedate", order=("duedate", "name"))
    if unknown := sorted(set(names) - {row.name for row in found}):
        known = ", ".join(row.name for row in found) or "none; run `embedlab build`"
        raise CourseError(f"The gradebook has no assignment {', '.join(unknown)}. It has: {known}.")
    sheets = {id: Sheet(name, due, [], []) for id, name, due in found if not names or name in names}

    notebooks = {row.id: row for row in _rows(gradebook, "notebook", "id", "name", "assignment_id")}
    points = dict(_rows(gradebook, "grade_cells", "id", "max_score"))
    points.update(_rows(gradebook, "task_cells", "id", "max_score"))
    cells: dict[str, Cell] = {}
    for id, name, notebook in _rows(gradebook, "base_cell", "id", "name", "notebook_id"):
        if id in points and (sheet := sheets.get(notebooks[notebook].assignment_id)):
            cells[id] = Cell(notebooks[notebook].name, name, points[id])
            sheet.cells.append(cells[id])

    students = read_students(gradebook)
    marks: dict[tuple[str, str], Mark] = {}
    for id, sheet in sheets.items():
        receipts = read_receipts(course, sheet.name)
        sheet.marks.extend(Mark(student, receipts.get(student.id)) for student in students)
        marks.update(((id, mark.student.id), mark) for mark in sheet.marks)
    _add_grades(gradebook, sheets, marks, cells)
    for sheet in sheets.values():
        for mark in sheet.marks:
            _add_reasons(course, sheet, mark)
    return list(sheets.values())


def _rows(gradebook: Gradebook, table: str, *columns: str, order: Sequence[str] = ()) -> Any:
    of = Base.metadata.tables[table].c
    query = select(*(of[name] for name in columns)).order_by(*(of[name] for name in order))
    return gradebook.db.connection().execute(query).all()


def _add_grades(
    gradebook: Gradebook,
    sheets: dict[str, Sheet],
    marks: dict[tuple[str, str], Mark],
    cells: dict[str, Cell],
) -> None:
    by_submission: dict[str, Mark] = {}
    columns: tuple[str, ...] = "id", "assignment_id", "student_id", "timestamp", "extension"
    for row in _rows(gradebook, "submitted_assignment", *columns):
        if mark := marks.get((row.assignment_id, row.student_id)):
            by_submission[row.id] = mark
            mark.state, mark.timestamp = "graded", row.timestamp
            if row.timestamp and (due := sheets[row.assignment_id].duedate):
                mark.late = row.timestamp > (due + row.extension if row.extension else due)
    by_notebook: dict[str, Mark] = {}
    columns = "id", "assignment_id", "late_submission_penalty", "flagged"
    for id, submission, penalty, flagged in _rows(gradebook, "submitted_notebook", *columns):
        if mark := by_submission.get(submission):
            by_notebook[id] = mark
            mark.penalty += penalty or 0.0
            if flagged:
                mark.state = "flagged"
    columns = "notebook_id", "cell_id", "auto_score", "manual_score", "extra_credit"
    grades = _rows(gradebook, "grade", *columns, "needs_manual_grade")
    for notebook, cell, auto, manual, extra, needed in grades:
        if (mark := by_notebook.get(notebook)) and cell in cells:
            points = auto if manual is None else manual
            pending = needed and manual is None
            mark.grades[cells[cell]] = Grade(points, extra or 0.0, manual is not None, pending)


def _add_reasons(course: CourseDirectory, sheet: Sheet, mark: Mark) -> None:
    def folder(step: str) -> Path:
        return Path(course.format_path(step, mark.student.id, sheet.name))

    if mark.state == "missing":
        if folder(course.submitted_directory).is_dir():
            mark.state, mark.flags = "attention", ["It was handed in, but has not been graded."]
        elif mark.receipt and mark.receipt.refused:
            mark.state, mark.flags = "attention", [f"It was not collected: {mark.receipt.refused}"]
        return
    lost = False
    for notebook in dict.fromkeys(cell.notebook for cell in sheet.cells):
        if record := read_record(folder(course.autograded_directory) / f"{notebook}.ipynb"):
            lost |= record.state == "attention"
            mark.flags += record.flags
            mark.findings |= record.findings
    grades = mark.grades.values()
    if not lost and all(grade.points is None for grade in grades):
        lost = True
        mark.flags.append("Grading did not finish.")
    if mark.state == "flagged" and not mark.flags:
        mark.flags.append("It is flagged in Formgrader.")
    if mark.receipt and mark.excused:
        mark.flags.append(f"{mark.receipt.lms} says that it is late, but the gradebook does not.")
    if lost and not (grades and all(grade.manual for grade in grades)):
        mark.state = "attention"
    elif mark.flags:
        mark.state = "flagged"


def write_csv(path: Path, rows: Iterable[Iterable[object]], encoding: str = "utf-8") -> None:
    """Write `rows`, with an apostrophe before any text that a spreadsheet would run."""

    def safe(value: object) -> object:
        risky = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
        return f"'{value}" if risky else value

    try:
        with path.open("w", encoding=encoding, newline="") as file:
            csv.writer(file).writerows(map(safe, row) for row in rows)
    except OSError as error:
        raise CourseError(f"{path} cannot be written: {error.strerror}.") from error


class _Export(ExportPlugin):
    unmarked = "its mark is left blank"

    @default("to")
    def _default_file(self) -> str:
        return "grades.csv"

    def export(self, gradebook: Gradebook) -> None:
        course = getattr(self.parent, "coursedir", None) or CourseDirectory(parent=self)
        students = {str(id) for id in self.student}
        try:
            sheets = read_sheets(gradebook, course, [str(name) for name in self.assignment])
            if unknown := students - {student.id for student in read_students(gradebook)}:
                raise CourseError(f"The gradebook has no student {', '.join(sorted(unknown))}.")
            for sheet in sheets:
                sheet.marks[:] = [m for m in sheet.marks if not students or m.student.id in students]
                self._warn_of_gaps(sheet)
            self.write(sheets, Path(self.to))
        except CourseError as error:
            # nbgrader would show any other exception as a crash.
            raise SystemExit(str(error)) from error

    def write(self, sheets: list[Sheet], path: Path) -> None:
        raise NotImplementedError

    def save(self, path: Path, rows: Iterable[Iterable[object]]) -> None:
        write_csv(path, rows)
        self.log.info("Exported grades to %s", path)

    def warn(self, problem: str, students: Iterable[Student]) -> None:
        if labels := [student.label for student in students]:
            self.log.warning("%s: %s", problem, ", ".join(labels))

    def _warn_of_gaps(self, sheet: Sheet) -> None:
        for mark in sheet.marks:
            if mark.state == "attention":
                message = "%s: %s needs attention, and %s. %s"
                reasons = " ".join(mark.flags)
                self.log.warning(message, sheet.name, mark.student.label, self.unmarked, reasons)
        self.warn(
            f"{sheet.name}: written answers are still ungraded, and count as 0, for",
            (mark.student for mark in sheet.marks if mark.pending),
        )
        self.warn(
            f"{sheet.name}: late in the LMS, but not by the gradebook's due date",
            (mark.student for mark in sheet.marks if mark.counts and mark.excused),
        )


def _score(mark: Mark) -> float | None:
    return round(mark.score, 2) if mark.counts else None


def _by_student(sheets: list[Sheet]) -> Iterator[tuple[Student, Sequence[Mark]]]:
    for marks in zip(*(sheet.marks for sheet in sheets), strict=True):
        yield marks[0].student, marks


class Csv(_Export):
    """nbgrader's own columns, as valid CSV."""

    unmarked = "the score exported is not a real mark"

    def write(self, sheets: list[Sheet], path: Path) -> None:
        rows: list[Sequence[object]] = [
            ("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name")
            + ("email", "raw_score", "late_submission_penalty", "score", "max_score")
        ]
        for sheet in sheets:
            total = sheet.max_score
            for mark in sheet.marks:
                who = mark.student
                rows.append(
                    (sheet.name, sheet.duedate, mark.timestamp, who.id, who.last_name)
                    + (who.first_name, who.email, mark.raw_score, mark.penalty, mark.score, total)
                )
        self.save(path, rows)


class Canvas(_Export):
    """A file for Import in Canvas's gradebook."""

    def write(self, sheets: list[Sheet], path: Path) -> None:
        rows: list[Sequence[object]] = [
            ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *(s.name for s in sheets)],
            ["Points Possible", "", "", "", "", *(sheet.max_score for sheet in sheets)],
        ]
        unknown = []
        for student, marks in _by_student(sheets):
            ids = [m.receipt.lms_id for m in marks if m.receipt and m.receipt.lms == "Canvas"]
            id = next((id for id in [*ids, student.lms_user_id] if id and id.isdecimal()), "")
            name = ", ".join(filter(None, (student.last_name, student.first_name)))
            if not id:
                # Given a bare name, Canvas would take the first student who has it.
                name = student.label
                unknown.append(student)
            rows.append([name or student.id, id, "", student.id, "", *map(_score, marks)])
        self.warn("No Canvas id is known, so Canvas will go by login or ask, for", unknown)
        self.save(path, rows)


class Moodle(_Export):
    """A grading worksheet for each assignment that was collected from Moodle."""

    def write(self, sheets: list[Sheet], path: Path) -> None:
        header = ["Identifier", "Full name", "Grade", "Maximum Grade", "Last modified (grade)"]
        worksheets: dict[str, list[Sequence[object]]] = defaultdict(lambda: [header])
        for sheet in sheets:
            total, unknown = sheet.max_score, []
            for mark in sheet.marks:
                if mark.receipt and mark.receipt.lms == "Moodle":
                    id, name = f"Participant {mark.receipt.lms_id}", mark.student.name
                    worksheets[sheet.name].append([id, name, _score(mark), total, ""])
                elif mark.counts:
                    unknown.append(mark.student)
            self.warn(f"{sheet.name}: left out, as not collected from Moodle", unknown)
            self.warn(
                f"{sheet.name}: Moodle skips marks above the maximum, which extra credit gives",
                (mark.student for mark in sheet.marks if mark.score > total),
            )
        if not worksheets:
            raise CourseError(
                "A worksheet needs participant ids, which `embedlab collect` takes from Moodle's "
                f"download. To go by email address, use --exporter={__name__}.MoodleGradebook."
            )
        for name, rows in worksheets.items():
            self.save(path.with_stem(f"{path.stem}-{name}") if len(worksheets) > 1 else path, rows)


class MoodleGradebook(_Export):
    """A file for the CSV import of Moodle's gradebook, which finds students by email address."""

    def write(self, sheets: list[Sheet], path: Path) -> None:
        students = list(_by_student(sheets))
        rows: list[Sequence[object]] = [["Email address", *(sheet.name for sheet in sheets)]]
        rows += [[who.email, *map(_score, marks)] for who, marks in students if who.email]
        self.warn("Left out, with no email address", (who for who, _ in students if not who.email))
        self.save(path, rows)
