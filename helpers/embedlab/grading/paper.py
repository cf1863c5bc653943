"""Grade one notebook, from files to verdicts. `nbgrader autograde` and `embedlab check` use it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from ..checks.model import Exam, Verdict
from .finding import choose, has_documents, support_files
from .job import Inputs, Job, Limits, Report
from .plan import full_run, plan
from .rebuild import Slot, blank_slots
from .record import State
from .statements import parse
from .verdicts import test_verdict, verdicts


@dataclass
class Script:
    """One student's notebook on its way through grading. It has no `job` if it cannot be graded."""

    slots: Sequence[Slot]
    flags: list[str]
    job: Job | None = None
    has_documents: bool = False
    report: Report = field(default_factory=Report)
    verdicts: dict[str, Verdict] = field(default_factory=dict)

    @property
    def state(self) -> State:
        return "attention" if self.job is None else "flagged" if self.flags else "graded"


@dataclass(frozen=True)
class Paper:
    """A notebook as it was set. `tests` holds any ordinary nbgrader test cells, in full."""

    name: str
    notebook: dict[str, Any]
    exams: dict[str, Exam]
    tests: dict[str, str] = field(default_factory=dict)

    @cached_property
    def blank(self) -> list[Slot]:
        return blank_slots(self.notebook)

    @cached_property
    def points(self) -> dict[str, float]:
        """Return the points of each test cell, by the name of its exercise or its own."""
        marks = [
            s.original["metadata"]["nbgrader"]
            for s in self.blank
            if s.role == "test" and s.original
        ]
        return {self.tested_by(each["grade_id"]): float(each["points"]) for each in marks}

    @cached_property
    def _inputs(self) -> dict[str, Inputs]:
        return {
            name: Inputs(
                exam.kind,
                json.dumps([(trial.args, trial.extra) for trial in exam.trials]),
                len(exam.trials),
                exam.seconds,
            )
            for name, exam in self.exams.items()
        }

    def tested_by(self, grade_id: str) -> str:
        return grade_id if grade_id in self.tests else grade_id.removeprefix("test_")

    def prepare(
        self,
        expected: Path,
        files: Sequence[Path],
        limits: Limits,
        given: dict[str, bytes],
        demos: bool = False,
    ) -> Script:
        """`given` are the instructor's files, which replace a student's of the same name."""
        path, rebuilt = choose(expected, files, self.blank, self.exams)
        if not rebuilt.recognised:
            return Script(self.blank, rebuilt.flags)
        slots = rebuilt.slots
        quizzes = [name for name, exam in self.exams.items() if exam.kind == "quiz"]
        planned = plan(slots, self.exams, quizzes, self.tests)
        flags = rebuilt.flags + [
            f"{name} is defined differently in several cells; "
            f"the {'last' if name in quizzes else 'best'} one counts."
            for name in planned.rivals
        ]
        passes = planned.passes + ([full_run(slots, self.exams)] if demos else [])
        own = imported([slot for slot in slots if slot.role in ("answer", "own")])
        # The notebook ran in its own folder, which need not be the top one.
        support = support_files(expected.parent, files) | support_files(path.parent, files) | given
        job = Job(passes, self._inputs, preload(self.blank), own, support, limits)
        return Script(slots, flags, job, has_documents(support.keys() - given.keys()))

    def finish(self, script: Script, report: Report, private: bool) -> None:
        script.report = report
        script.verdicts = verdicts(self.exams, script.slots, report, private)
        script.verdicts |= {
            name: test_verdict(name, self.points[name], report) for name in self.tests
        }
        for name, attempts in report.attempts.items():
            if script.verdicts[name].share < 1:
                stops = [attempt.stopped for attempt in attempts if attempt.stopped]
                script.flags += [f"{name} did not finish. {stop}" for stop in stops[:1]]
        for slot, stop in report.stops.items():
            line = script.slots[slot].cell.source.strip().partition("\n")[0][:60]
            script.flags.append(f'Part of the cell that begins "{line}" was left out. {stop}')


def preload(blank: Sequence[Slot]) -> tuple[str, ...]:
    return imported([slot for slot in blank if slot.role == "setup"])


def imported(slots: Sequence[Slot]) -> tuple[str, ...]:
    statements = [each for slot in slots for each in parse(slot.cell.source).statements]
    return tuple(dict.fromkeys(name for each in statements for name in sorted(each.modules)))
