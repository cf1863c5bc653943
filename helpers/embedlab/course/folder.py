"""Open a course folder as nbgrader would."""

from contextlib import chdir
from pathlib import Path

from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config, PyFileConfigLoader

from ..errors import CourseError

CONFIG = "nbgrader_config.py"


def open_course(root: Path) -> CourseDirectory:
    """Return nbgrader's view of the course in `root`; its `.config` is the whole configuration."""
    root = root.resolve()
    if not (root / CONFIG).is_file():
        raise CourseError(
            f"{root} is not a course folder: it has no {CONFIG}. "
            "Change to your course folder, or make one with `embedlab init DIR`."
        )
    try:
        with chdir(root):
            config: Config = PyFileConfigLoader(CONFIG, path=str(root)).load_config()
    except Exception as error:
        raise CourseError(f"{CONFIG} cannot be loaded: {type(error).__name__}: {error}") from error
    config.CourseDirectory.root = str(root)
    return CourseDirectory(config=config)


def step_folder(course: CourseDirectory, step: str, assignment: str, student: str = ".") -> Path:
    """Return, for instance, the folder of `assignment` under `course.release_directory`."""
    return Path(course.format_path(step, student, assignment))


def assignments(course: CourseDirectory) -> list[str]:
    source = Path(course.root, course.source_directory)
    return sorted({path.parent.name for path in source.glob("[!.]*/*.ipynb")})
