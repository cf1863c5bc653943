"""`nbgrader autograde`: grade each submission that has changed, and say what happened."""

import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock, Timeout
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde
from sqlalchemy.exc import SQLAlchemyError
from tqdm import tqdm

from ..digests import digest, digest_code
from ..errors import CourseError
from . import discovery
from .assignment import course_key, course_seed, is_built, load_paper, read_notebook, sources
from .config import Grader
from .finding import list_files, support_files
from .job import Limits, Report
from .ledger import Ledger, auto_scores, nbgrader_cells
from .marked import marked_notebook
from .paper import Paper, Script, preload
from .pool import LocalPool, Pool
from .rebuild import blank_slots
from .record import Finding, Record, read_record
from .settings import grader_settings, load_config
from .submission import Submission, submissions
from .summary import Summary

_LOCK_SECONDS = 20


def autograde(converter: Autograde) -> None:
    started, course, summary = time.monotonic(), converter.coursedir, Summary()
    load_config(Path(course.root))
    settings = grader_settings(converter)
    names = discovery.wanted_assignments(course)
    if not names:
        known = ", ".join(discovery.assignments(course))
        raise CourseError(f"There is no assignment {course.assignment_id}. There are: {known}.")
    try:
        with _locked(Path(course.root)), Gradebook(course.db_url, course.course_id) as gradebook:
            if stale := [name for name in names if not is_built(course, gradebook, name)]:
                raise CourseError(
                    f"The build of {', '.join(stale)} is missing or stale: the gradebook does not "
                    "match the source and the key. Run `embedlab build`. No mark was written."
                )
            for name in names:
                ledger = Ledger(converter, gradebook, name)
                for path in sources(course, name):
                    if discovery.matching([path.stem], course.notebook_id):
                        _Batch(converter, settings, ledger, name, path, summary).grade()
    except (SQLAlchemyError, OSError) as error:
        cause = getattr(error, "orig", error)
        raise CourseError(f"Grading stopped: {cause}. Run it again to go on from here.") from error
    if not summary.counts:
        place = discovery.folder(course, course.submitted_directory, names[0], course.student_id)
        raise CourseError(f"There is nothing to grade in {place}.")
    summary.log(converter.log, time.monotonic() - started)
    if summary.attention:
        raise CourseError(
            "Those needing attention have 0 for now. Put a sound notebook in their folder and "
            "run this again, or mark every part by hand in Formgrader."
        )


@contextmanager
def _locked(root: Path) -> Iterator[None]:
    try:
        with FileLock(root / ".autograde.lock", timeout=_LOCK_SECONDS):
            yield
    except Timeout as error:
        raise CourseError("This course is being graded by another run. Wait for it.") from error


@dataclass(frozen=True)
class _Task:
    submission: Submission
    inputs: str
    was_flagged: bool


class _Batch:
    """The submissions of one notebook. Kernels run in the pool; all else stays in this thread."""

    def __init__(
        self,
        converter: Autograde,
        settings: Grader,
        ledger: Ledger,
        assignment: str,
        source: Path,
        summary: Summary,
    ) -> None:
        self._converter, self._course, self._settings = converter, converter.coursedir, settings
        self._ledger, self._assignment, self._source = ledger, assignment, source
        self._summary = summary
        self._limits = Limits(settings.seconds, settings.memory_mb)
        given = support_files(source.parent, list_files(source.parent, self._course.ignore))
        theirs = converter.exclude_overwriting.get(assignment, [])
        self._given = {name: content for name, content in given.items() if name not in theirs}

    def grade(self) -> None:
        tasks = list(self._tasks())
        if not tasks:
            return
        with ExitStack() as stack:
            pool = stack.enter_context(closing(self._pool(len(tasks))))
            # The kernels' imports go on while the reference outputs are computed.
            pool.warm(preload(blank_slots(read_notebook(self._source))))
            paper = load_paper(self._converter, self._source)
            bar = tqdm(
                desc=self._assignment,
                total=len(tasks),
                unit="notebook",
                smoothing=0.05,
                mininterval=0.2 if sys.stderr.isatty() else 10,
                disable=len(tasks) == 1,
            )
            stack.enter_context(bar)
            for task, script in self._scripts(tasks, paper, pool):
                self._save(task, paper, script)
                bar.update()

    def _pool(self, jobs: int) -> Pool:
        settings = self._settings
        if settings.scheduler:
            from .cluster import Cluster

            return Cluster(settings.scheduler)
        return LocalPool(jobs, settings.memory_mb, settings.workers, settings.fork)

    def _tasks(self) -> Iterator[_Task]:
        """Yield what needs grading, and count the rest."""
        course, name, config = self._course, self._source.stem, self._converter.config
        shared = [
            *(
                digest_code(Path(__file__).parents[1]),
                course_key(course).digest,
                course_seed(course),
            ),
            *(read_notebook(self._source), self._given, self._limits, self._settings.run_demos),
            config.LateSubmissionPlugin.get("penalty_method"),
            config.AssignLatePenalties.get("plugin_class"),
        ]
        setting = digest(shared)
        for found in submissions(course, self._assignment, name, discovery.assignments(course)):
            if isinstance(found, str):
                self._summary.absent.append(f"{found}/{self._assignment}")
                continue
            if not self._converter.create_student and not self._ledger.knows(found.student):
                unknown = ["The gradebook has no such student, and create_student is off."]
                self._count(found, Record("attention", unknown, {}, ""), fresh=True)
                continue
            standing = self._ledger.standing(found.student, name)
            inputs = digest([setting, found.contents(), standing.due])
            old = read_record(found.destination)
            # The marks are part of the fingerprint, so a gradebook that lacks them never passes.
            if (
                old
                and old.fingerprint == digest([inputs, standing.scores])
                and not self._converter.force
            ):
                settled = old.state == "attention" and standing.marked_by_hand
                self._count(found, replace(old, state="flagged") if settled else old, fresh=False)
            else:
                yield _Task(found, inputs, bool(old and old.flags))

    def _scripts(
        self, tasks: Sequence[_Task], paper: Paper, pool: Pool
    ) -> Iterator[tuple[_Task, Script]]:
        """Yield scripts as they are judged, holding only a few in memory at a time."""
        running: dict[Future[Report], tuple[_Task, Script]] = {}
        waiting = list(reversed(tasks))
        while waiting or running:
            if waiting and len(running) < 2 * pool.size + 1:
                task = waiting.pop()
                script = self._prepare(task.submission, paper)
                if script.job is None:
                    yield task, script
                else:
                    running[pool.submit(script.job)] = task, script
                continue
            pool.poll()
            for future in wait(running, 1, FIRST_COMPLETED).done:
                task, script = running.pop(future)
                report = future.result()
                self._summary.protections.add(report.protection)
                try:
                    paper.finish(script, report, private=True)
                except Exception as error:
                    script = self._failed(paper, error)
                yield task, script

    def _prepare(self, submission: Submission, paper: Paper) -> Script:
        self._converter.notebooks = [str(submission.expected)]
        self._converter.run_pre_convert_hook()
        try:
            return paper.prepare(
                submission.expected,
                submission.files,
                self._limits,
                self._given,
                self._settings.run_demos,
            )
        except Exception as error:
            return self._failed(paper, error)

    def _failed(self, paper: Paper, error: Exception) -> Script:
        """One strange submission must not stop the class."""
        self._converter.log.debug("The grader failed on a submission", exc_info=error)
        return Script(
            paper.blank, [f"The grader failed on this notebook ({type(error).__name__})."]
        )

    def _save(self, task: _Task, paper: Paper, script: Script) -> None:
        submission, converter = task.submission, self._converter
        script.flags += submission.flags
        notebook = marked_notebook(paper, script)
        cells = nbgrader_cells(notebook)
        findings = {
            name: Finding(verdict.status, verdict.share, verdict.slip, verdict.diagnosis)
            for name, verdict in script.verdicts.items()
        }
        record = Record(
            script.state, script.flags, findings, digest([task.inputs, auto_scores(cells)])
        )
        notebook["metadata"] = notebook["metadata"] | record.metadata()
        # A flag that the instructor set in Formgrader is theirs to clear.
        flagged = True if script.flags else False if task.was_flagged else None
        review = script.state == "attention"
        self._ledger.save(
            submission.student, paper.name, cells, submission.timestamp, flagged, review
        )
        submission.publish(notebook, int(str(converter.permissions), 8))
        if self._course.groupshared:
            converter.set_permissions(self._assignment, submission.student)
        converter.notebooks = [str(submission.expected)]
        converter.run_post_convert_hook()
        self._count(submission, record, fresh=True)

    def _count(self, submission: Submission, record: Record, fresh: bool) -> None:
        self._summary.add(f"{submission.student}/{self._assignment}", record, fresh)
