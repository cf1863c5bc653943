"""`embedlab check`: score saved notebooks in the terminal."""

from pathlib import Path

from ..checks.render import panel
from ..errors import CourseError
from ..grading.paper import Paper, Script
from ..grading.reading import Unreadable, read_cells
from .home import WORKBOOK, nearest_key
from .scoring import Work, paper_for, score, works


def check(path: Path | None) -> bool:
    """Print the results, and return whether everything passes."""
    path = path or (WORKBOOK if WORKBOOK.is_dir() else Path())
    if not path.exists():
        raise CourseError(f"There is no {path}.")
    path = path.resolve()
    passed, seen = True, False
    for work in works(path):
        if isinstance(work, Work):
            paper = paper_for(work, nearest_key(work.home))
            print(work.path, flush=True)
            passed &= _show(paper, score(work, paper))
            seen = True
            continue
        try:
            read_cells(work)
        except Unreadable as reason:
            if work == path or ".ipynb" in work.name.lower():
                print(f"Warning: {work} {reason}.\n")
                passed, seen = False, True
    if not seen:
        raise CourseError(f"{path} holds none of the course's notebooks.")
    return passed


def _show(paper: Paper, script: Script) -> bool:
    for flag in script.flags:
        print(f"Warning: {flag}")
    if script.state == "attention":
        print("This cannot be graded as it is.\n")
        return False
    earned = possible = 0.0
    for name, verdict in script.verdicts.items():
        shown = panel(verdict)
        print(shown.title if verdict.status in ("right", "not attempted") else shown.text())
        exam = paper.exams[name]
        if exam.kind != "quiz" or exam.trials[0].hidden:  # Without the key, no quiz is marked.
            earned += verdict.share * paper.points[name]
            possible += paper.points[name]
    for slot in script.slots:
        if slot.role == "written":
            state = "answered; it is not marked here" if slot.answered else "not answered yet"
            print(f"{'●' if slot.answered else '○'} {slot.cell.grade_id}: {state}")
    hidden = any(trial.hidden for exam in paper.exams.values() for trial in exam.trials)
    scope = "" if hidden else " on the visible checks; the grader also tries hidden cases"
    print(f"{earned:g} of {possible:g} points{scope}.\n")
    return all(verdict.status == "right" for verdict in script.verdicts.values())
