"""Open a course folder as nbgrader would."""

from pathlib import Path

from nbgrader.coursedir import CourseDirectory

from ..grading.discovery import assignments
from ..grading.discovery import folder as step_folder
from ..grading.settings import load_config

__all__ = ["assignments", "open_course", "step_folder"]


def open_course(root: Path) -> CourseDirectory:
    """Return nbgrader's view of the course in `root`; its `.config` is the whole configuration."""
    config = load_config(root.resolve())
    config.CourseDirectory.root = str(root.resolve())
    return CourseDirectory(config=config)
