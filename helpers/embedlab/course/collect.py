"""Put the submissions of an LMS download, or of a plain folder, under `submitted/`.

nbgrader's `zip_collect` unpacks without limits and takes ids straight from file names, so this
shares its layout and its timestamp file, and not its code.
"""

import dataclasses
import json
import shutil
import tempfile
import unicodedata
from datetime import datetime
from itertools import count
from pathlib import Path

from nbgrader import api
from nbgrader.coursedir import CourseDirectory

from ..errors import CourseError
from ..grading.export import (
    COLLECTED,
    Receipt,
    Student,
    open_gradebook,
    read_receipts,
    read_students,
    receipts_file,
)
from . import collect_archive
from .collect_archive import TIMESTAMP, Parts, open_archive, unpack
from .collect_summary import Collected
from .folder import step_folder
from .lms import Upload, sort_files
from .lms_roster import Roster
from .lms_worksheet import apply_worksheet

__all__ = ["Collected", "collect"]


def collect(
    course: CourseDirectory,
    assignment: str,
    archive: Path,
    replace: bool = False,
    worksheet: Path | None = None,
) -> Collected:
    """Collect `archive`, a zip or a folder. `worksheet` is Moodle's grading worksheet."""
    with open_gradebook(course) as gradebook, open_archive(archive) as files:
        assignments = {each.name: each for each in gradebook.assignments}
        if assignment not in assignments:
            known = ", ".join(assignments) or "none; run `embedlab build`"
            raise CourseError(f"The gradebook has no assignment {assignment}. It has: {known}.")
        if not files:
            raise CourseError(f"{archive} holds no files.")
        entry = assignments[assignment]
        receipts = {name: read_receipts(course, name) for name in assignments}
        roster = Roster(read_students(gradebook), receipts, assignment)
        titles = [assignment, *(notebook.name for notebook in entry.notebooks)]
        others = [name for name in assignments if name != assignment]
        uploads, strays = sort_files(files, titles, others, roster.knows)
        if worksheet:
            apply_worksheet(worksheet, uploads)
        matches, unmatched = roster.match(uploads)
        unmatched += [f"{file.source}: its name does not say whose it is." for file in strays]
        refusals = _vet(archive, matches)

        source = (uploads and uploads[0].lms) or archive.name
        result = Collected(assignment, source, unmatched=unmatched)
        run = _Run(course, gradebook, entry.duedate, replace, receipts[assignment], result)
        try:
            for upload, student in matches:
                run.take(upload, student, student.id not in roster.students, refusals)
        except OSError as error:
            raise CourseError(f"Collecting stopped: {error}. It is safe to run again.") from error
        finally:
            run.save()
        result.notes += _notes_on_time(assignment, entry.duedate, uploads)
        return result


def _vet(archive: Path, matches: list[tuple[Upload, Student]]) -> dict[str, str]:
    """Unpack everything once without writing, and return why any student's work is refused."""
    refusals, files, size = {}, 0, 0
    for upload, student in matches:
        try:
            contents = unpack(upload.files)
        except CourseError as error:
            refusals[student.id] = str(error)
            continue
        files, size = files + len(contents), size + sum(map(len, contents.values()))
        collect_archive.ARCHIVE_LIMIT.check(archive.name, files, size)
    return refusals


def _notes_on_time(assignment: str, due: datetime | None, uploads: list[Upload]) -> list[str]:
    late = [upload for upload in uploads if upload.late_by]
    if late and not due:
        return [
            "Late work gets no penalty, because the gradebook has no due date. Set one with "
            f"`nbgrader db assignment add {assignment} --duedate=...`, and collect again."
        ]
    if late and late[0].lms == "Canvas":
        return ["Canvas does not say how late work is, so it is stamped one second late."]
    if due and uploads and uploads[0].late_by is None:
        remedy = "Give Moodle's grading worksheet with --worksheet"
        if not uploads[0].lms:
            remedy = f"Write {TIMESTAMP} in the folder of anyone who was late"
        return [f"The archive does not say when work was handed in, or if it was late. {remedy}."]
    return []


@dataclasses.dataclass
class _Run:
    course: CourseDirectory
    gradebook: api.Gradebook
    due: datetime | None
    replace: bool
    receipts: dict[str, Receipt]
    result: Collected

    def take(self, upload: Upload, student: Student, new: bool, refusals: dict[str, str]) -> None:
        id, result = student.id, self.result
        self._enrol(upload, student, new)
        before = self.receipts.get(id, Receipt("", "", enrolled=new))
        if upload.lms:
            before = dataclasses.replace(before, lms=upload.lms, lms_id=upload.lms_id)
        self.receipts[id] = before = dataclasses.replace(before, refused=refusals.get(id, ""))
        if before.refused:
            result.refused.append(f"{id}: {before.refused}")
            return

        contents = unpack(upload.files)
        folder = step_folder(self.course, self.course.submitted_directory, result.assignment, id)
        present = _read_folder(folder)
        stamped = present.pop((TIMESTAMP,), b"").decode(errors="replace").strip()
        changed = present != contents
        late, stamp = before.late, before.timestamp
        if upload.late_by is not None:
            late = bool(upload.late_by)
            stamp = f"{self.due + upload.late_by} UTC" if late and self.due else ""
        # A time that the instructor wrote stands for as long as the work does.
        retime = upload.late_by is not None and (changed or stamped == before.timestamp)
        turned_late = retime and late and before.late is False
        if present and (changed or turned_late) and not self.replace:
            how = "the work has changed" if changed else "the work is the same"
            result.conflicts.append(f"{id}: {how}{', and is now late' if turned_late else ''}.")
            return

        wanted = stamp if retime else stamped
        if changed or not present:
            self._write(folder, id, contents | ({(TIMESTAMP,): wanted.encode()} if wanted else {}))
            (result.replaced if present else result.new).append(id)
        else:
            result.unchanged.append(id)
            if wanted != stamped:
                self._restamp(folder / TIMESTAMP, wanted)
                result.notes.append(f"{id}: now {'late' if late else 'on time'}; grade it again.")
        if stamped and not wanted:
            self._forget_time(id)
        self.receipts[id] = dataclasses.replace(before, late=late, timestamp=stamp)
        if late:
            result.late.append(id)
        result.notes += [f"{id}: {name} is an earlier attempt." for name in upload.superseded]
        if not any(parts[-1].lower().endswith(".ipynb") for parts in contents):
            result.notes.append(f"{id}: there is no notebook in the submission.")

    def save(self) -> None:
        path = receipts_file(self.course, self.result.assignment)
        if self.receipts != read_receipts(self.course, self.result.assignment):
            entries = {id: dataclasses.asdict(each) for id, each in sorted(self.receipts.items())}
            path.parent.mkdir(exist_ok=True)
            draft = path.with_suffix(".part")
            draft.write_text(json.dumps(entries, indent=1), encoding="utf-8")
            draft.replace(path)
        self.gradebook.db.commit()

    def _enrol(self, upload: Upload, student: Student, new: bool) -> None:
        if new:
            self.gradebook.db.add(row := api.Student(**student._asdict()))
            self.result.enrolled.append(student.id)
        else:
            row = self.gradebook.find_student(student.id)
        if upload.email and not row.email:
            row.email = upload.email
        if upload.lms == "Canvas" and not row.lms_user_id:
            row.lms_user_id = upload.lms_id

    def _write(self, folder: Path, id: str, contents: dict[Parts, bytes]) -> None:
        home = Path(self.course.root, COLLECTED)
        home.mkdir(exist_ok=True)
        # Built aside and moved in, so that a killed run leaves no half submission to be graded.
        with tempfile.TemporaryDirectory(dir=home) as scratch:
            (draft := Path(scratch, "draft")).mkdir()
            for parts, data in contents.items():
                draft.joinpath(*parts[:-1]).mkdir(parents=True, exist_ok=True)
                draft.joinpath(*parts).write_bytes(data)
            if folder.exists():
                shelf = home / "replaced" / id / self.result.assignment
                shelf.mkdir(parents=True, exist_ok=True)
                kept = next(path for n in count(1) if not (path := shelf / str(n)).exists())
                shutil.move(folder, kept)
                where = kept.relative_to(self.course.root)
                self.result.notes.append(f"{id}: the old copy is in {where}.")
            folder.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(draft, folder)

    @staticmethod
    def _restamp(path: Path, stamp: str) -> None:
        if stamp:
            path.write_text(stamp, encoding="utf-8")
        else:
            path.unlink()

    def _forget_time(self, id: str) -> None:
        """nbgrader keeps a submission's old time when it finds no timestamp file."""
        for submission in self.gradebook.find_student(id).submissions:
            if submission.name == self.result.assignment:
                submission.timestamp = None


def _read_folder(folder: Path) -> dict[Parts, bytes]:
    if not folder.is_dir():
        return {}
    with open_archive(folder) as files:
        return {
            tuple(unicodedata.normalize("NFC", part) for part in file.parts): file.read()
            for file in files
        }
