"""`embedlab lab`: lay out a learner's folder, never over their work, and open JupyterLab in it."""

import os
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path

import nbformat
from jinja2 import Environment, PackageLoader
from nbformat import v4
from nbformat.sign import NotebookNotary

from ..checks.key import KEY_VARIABLE, Key
from ..checks.publication import SIDECAR, publications
from ..errors import CourseError
from ..grading.finding import OLD_COPIES
from .home import copy_new, nearest_key
from .progress import standings, views

START = "start.ipynb"

_PROGRESS = "from embedlab.course.progress import show_progress\n\nshow_progress()"


def lab(folder: Path | None, options: Sequence[str]) -> int:
    folder, key = _workbook(folder)
    if key:
        copy_new(key.folder.parents[1] / "release", folder)
    elif not any(folder.glob("*/*.ipynb")):
        raise CourseError(
            f"There are no notebooks in {folder}. Run this in your course's download."
        )
    _write_start(folder, key)
    environment = os.environ | {"JUPYTER_PREFER_ENV_PATH": "1"}
    environment["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    if key:
        environment[KEY_VARIABLE] = str(key.folder)
    command = [sys.executable, "-m", "jupyterlab", f"--ServerApp.root_dir={folder}"]
    command += [f"--LabApp.default_url=/lab/tree/{START}", *options]
    if hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in options:
        command.append("--allow-root")
    print(f"Your notebooks are in {folder}. Press Ctrl+C twice here to stop.", flush=True)
    if os.name == "posix":  # So that Ctrl+C and other signals go to JupyterLab alone.
        os.execve(sys.executable, command, environment)
    return subprocess.call(command, env=environment)


def reset(folder: Path | None, wanted: str) -> str:
    """Put a blank notebook in place of the learner's, and say where theirs has gone."""
    folder, _ = _workbook(folder)
    homes = [*sorted({path.parent for path in folder.glob(f"*/*{SIDECAR}")}), folder]
    known = [each for home in homes for each in publications(home)]
    name = Path(wanted).stem.lower()
    found = next((p for p in known if name in (p.topic, p.assignment, p.assignment[:2])), None)
    if found is None:
        topics = ", ".join(dict.fromkeys(each.topic for each in known))
        raise CourseError(f"There is no notebook called {wanted}. There are: {topics}.")
    path = folder / found.assignment / f"{found.topic}.ipynb"
    if not path.parent.is_dir():
        raise CourseError(f"There is no {path.parent}. Name your workbook's folder too.")
    kept = ""
    if path.exists():
        stem = folder / OLD_COPIES / f"{found.topic} {datetime.now():%Y-%m-%d %H.%M}"
        names = (Path(f"{stem}{f' ({n})' if n else ''}.ipynb") for n in count())
        old = next(name for name in names if not name.exists())
        old.parent.mkdir(exist_ok=True)
        kept = f" Your old copy is {path.rename(old)}."
    nbformat.write(nbformat.from_dict(found.notebook), path)
    return f"{path} is blank again.{kept}"


def _workbook(folder: Path | None) -> tuple[Path, Key | None]:
    key = nearest_key(Path.cwd())
    if folder is None:
        folder = Path("workbook") if key and not Path(START).exists() else Path()
    return folder.resolve(), key


def _write_start(folder: Path, key: Key | None) -> None:
    """Write the start page or, if it is there, change only the progress that it shows."""
    path = folder / START
    if path.exists():
        try:
            page = nbformat.read(path, as_version=4)
        except (ValueError, nbformat.ValidationError):
            return
    else:
        template = Environment(loader=PackageLoader(__package__), trim_blocks=True)
        text = template.get_template("start.md").render(self_study=bool(key))
        welcome, advice = text.split("\n---\n")
        cells = [v4.new_markdown_cell(welcome), v4.new_code_cell(_PROGRESS)]
        kernel = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}
        page = v4.new_notebook(cells=[*cells, v4.new_markdown_cell(advice)])
        page.metadata.kernelspec = kernel
    for cell in page.cells:
        if cell.cell_type == "code" and cell.source == _PROGRESS:
            cell.outputs = [v4.new_output("display_data", views(standings(folder, key)))]
    partial = path.with_name(f".{START}")
    nbformat.write(page, partial)
    partial.replace(path)
    # JupyterLab strips the styles from output that it does not trust. Vouch only for our own.
    if all(cell.source == _PROGRESS or not cell.get("outputs") for cell in page.cells):
        with suppress(OSError):
            NotebookNotary().sign(page)
