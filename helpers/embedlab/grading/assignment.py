"""Load an assignment for grading, once it is certain that the course is built and up to date."""

import json
import logging
import secrets
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.converters import BaseConverter
from nbgrader.coursedir import CourseDirectory
from traitlets.utils.importstring import import_item

from ..checks.key import KEY_FOLDER, Key
from ..digests import digest
from ..errors import CourseError
from .config import RELEASE_STEPS
from .discovery import folder
from .paper import Paper

SEED_FILE = "course_seed.txt"

# Stock nbgrader takes its kernel's name from the gradebook. With none of this name to start,
# it cannot give marks if embedlab has dropped out of the configuration.
_NO_KERNEL = "embedlab-is-missing-from-nbgrader_config.py"


def course_key(course: CourseDirectory) -> Key:
    path = Path(course.root, KEY_FOLDER)
    if not (path / "__init__.py").is_file():
        raise CourseError(f"The answer key is missing: there is no {path / '__init__.py'}.")
    return Key(path)


def course_seed(course: CourseDirectory) -> str:
    path = Path(course.root, SEED_FILE)
    if not path.exists() or not path.read_bytes().strip():
        path.write_text(secrets.token_hex(16) + "\n", encoding="utf-8")
    return path.read_text(encoding="utf-8-sig").strip()


def sources(course: CourseDirectory, assignment: str) -> list[Path]:
    return sorted(folder(course, course.source_directory, assignment).glob("[!.]*.ipynb"))


def read_notebook(path: Path) -> Any:
    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (OSError, ValueError, nbformat.ValidationError) as error:
        raise CourseError(f"{path} cannot be read: {error}") from error


def essence(notebook: Any) -> list[Any]:
    """Return what matters in a notebook: running it and saving it changes none of this."""
    return [
        (
            cell.cell_type,
            cell.source,
            cell.metadata.get("nbgrader"),
            cell.metadata.get("tags") or [],
        )
        for cell in notebook.cells
    ]


def stamp(source: Any, key: Key) -> str:
    """Return the kernelspec that the gradebook keeps for a notebook that is built from these."""
    build = digest([essence(source), key.digest])
    return json.dumps({"name": _NO_KERNEL, "display_name": "embedlab", "build": build})


def is_built(course: CourseDirectory, gradebook: Gradebook, assignment: str) -> bool:
    key = course_key(course)
    try:
        built = {nb.name: nb.kernelspec for nb in gradebook.find_assignment(assignment).notebooks}
    except MissingEntry:
        return False
    return built == {
        path.stem: stamp(read_notebook(path), key) for path in sources(course, assignment)
    }


def exercise_names(notebook: Any, key: Key, topic: str) -> list[str]:
    """Return the key's exercises and quizzes that `notebook` has a test cell for, in its order."""
    ids = [cell.metadata.get("nbgrader", {}).get("grade_id", "") for cell in notebook.cells]
    entries = key.entries(topic)
    return [id[5:] for id in ids if id.startswith("test_") and id[5:] in entries]


def load_paper(converter: BaseConverter, path: Path) -> Paper:
    """Make the blank from the source, as someone may have worked in the released copy."""
    course = converter.coursedir
    key, seed, notebook = course_key(course), course_seed(course), read_notebook(path)
    marked = {
        cell.metadata.nbgrader.grade_id: cell.source
        for cell in notebook.cells
        if cell.cell_type == "code"
        and cell.metadata.get("nbgrader", {}).get("grade")
        and not cell.metadata.nbgrader.solution
    }
    resources: dict[str, Any] = {"nbgrader": {}}
    for step in RELEASE_STEPS:
        if not step.endswith(("SaveCells", "CheckCellMetadata")):
            # Formgrader shows every line of the converter's own log, debugging ones too.
            preprocessor = import_item(step)(parent=converter, log=logging.getLogger(__name__))
            notebook, resources = preprocessor.preprocess(notebook, resources)
    names = exercise_names(notebook, key, path.stem)
    tests = {id: code for id, code in marked.items() if id.removeprefix("test_") not in names}
    return Paper(
        path.stem, notebook, {name: key.exam(path.stem, name, seed) for name in names}, tests
    )
