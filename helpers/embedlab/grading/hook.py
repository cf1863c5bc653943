"""Where nbgrader hands over. Naming `Grading` or `Feedback` in its configuration is the switch.

nbgrader has no setting for how a converter finds notebooks or loops over them, and both need
replacing: it globs on student ids, wants exact file names and grades one at a time. So two of
its methods are wrapped here. They behave as before for any other exporter class.
"""

from pathlib import Path

from nbconvert.exporters import HTMLExporter, NotebookExporter
from nbgrader.converters import Autograde, GenerateFeedback, NbGraderException

from ..errors import CourseError
from .discovery import folders


class Grading(NotebookExporter):
    """Makes `nbgrader autograde`, and Formgrader's button, grade through embedlab."""


class Feedback(HTMLExporter):
    """Makes `nbgrader generate_feedback` find every student, whatever their id."""


_stock_start = Autograde.start
_stock_find = GenerateFeedback.init_notebooks


def _start(converter: Autograde) -> None:
    if not issubclass(converter.exporter_class, Grading):
        _stock_start(converter)
        return
    from .autograde import autograde

    try:
        autograde(converter)
    except CourseError as error:
        converter.log.error("%s", error)
        raise NbGraderException(str(error)) from None


def _find(converter: GenerateFeedback) -> None:
    course = converter.coursedir
    converter.assignments = {}
    if issubclass(converter.exporter_class, Feedback):
        for _, _, folder in folders(course, course.autograded_directory):
            if found := list(map(str, Path(folder).glob(f"{course.notebook_id}.ipynb"))):
                converter.assignments[str(folder)] = found
    if not converter.assignments:
        _stock_find(converter)


Autograde.start = _start
GenerateFeedback.init_notebooks = _find
