"""The start page's view of how far a learner has got, from the notebooks that they have saved."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader

from ..checks.key import Key, study_key
from ..digests import digest
from ..grading.reading import Unreadable, read_cells
from .scoring import Work, paper_for, score, works

_CACHE = ".embedlab-progress.json"


@dataclass(frozen=True)
class Standing:
    """One notebook. `statuses` are those of its exercises and quizzes, in order."""

    title: str
    link: str
    statuses: dict[str, str]
    warnings: list[str]

    @property
    def done(self) -> int:
        return sum(status == "right" for status in self.statuses.values())

    @property
    def started(self) -> bool:
        return any(status != "not attempted" for status in self.statuses.values())

    @property
    def next(self) -> str | None:
        return next((name for name, status in self.statuses.items() if status != "right"), None)


def show_progress() -> None:
    """Show how far you are in each notebook under this folder, as last saved."""
    from IPython.display import display

    display(views(standings(Path.cwd(), study_key())), raw=True)


def standings(folder: Path, key: Key | None) -> list[Standing]:
    """Score again only the notebooks whose code has changed."""
    known: dict[str, Standing] = {}
    with suppress(OSError, ValueError, TypeError, AttributeError):
        saved = json.loads((folder / _CACHE).read_bytes())
        known = {name: Standing(**fields) for name, fields in saved.items()}
    # A copy that is kept elsewhere counts only if the notebook's own folder has none.
    copies = [work for work in works(folder) if isinstance(work, Work)]
    copies.sort(key=lambda work: work.home == folder / work.published.assignment)
    chosen = {(work.published.assignment, work.published.topic): work for work in copies}
    found = {}
    for _, work in sorted(chosen.items()):
        name = _fingerprint(work, key)
        found[name] = known.get(name) or _standing(folder, work, key)
    with suppress(OSError):
        (folder / _CACHE).write_text(json.dumps({name: asdict(s) for name, s in found.items()}))
    return list(found.values())


def views(rows: list[Standing]) -> dict[str, Any]:
    unfinished = [row for row in rows if row.next]
    upcoming = next(iter([row for row in unfinished if row.started] or unfinished), None)
    lines = [f"{row.title}: {row.done} of {len(row.statuses)} done" for row in rows]
    ending = "All done." if rows else "There are no notebooks in this folder."
    lines.append(f"Next: {upcoming.next} in {upcoming.link}" if upcoming else ending)
    pages = Environment(loader=PackageLoader(__package__), autoescape=True, trim_blocks=True)
    html = pages.get_template("progress.html").render(rows=rows, upcoming=upcoming)
    return {"text/plain": "\n".join(lines), "text/html": html}


def _fingerprint(work: Work, key: Key | None) -> str:
    def content(path: Path) -> object:
        with suppress(Unreadable):
            if path.suffix == ".ipynb":
                return [cell.source for cell in read_cells(path) if cell.is_code]
        return path.stat().st_size, path.stat().st_mtime_ns

    files = [(path, content(path)) for path in work.files]
    return digest([version("embedlab"), key and key.digest, files])


def _standing(folder: Path, work: Work, key: Key | None) -> Standing:
    paper = paper_for(work, key)
    script = score(work, paper)
    statuses = dict.fromkeys(paper.exams, "not attempted")
    statuses |= {name: verdict.status for name, verdict in script.verdicts.items()}
    title = paper.blank[0].cell.source.partition("\n")[0].lstrip("# ")
    return Standing(title, work.path.relative_to(folder).as_posix(), statuses, script.flags)
