"""Where nbgrader hands over. Naming one of these exporters in its configuration is the switch.

nbgrader has no setting for how a converter finds notebooks or loops over them, and both need
replacing: it takes brackets in a path for a pattern, wants exact file names and grades one at a
time. So two of its methods are wrapped here. They behave as before for any other exporter class.
"""

import glob
import os

from nbconvert.exporters import HTMLExporter, NotebookExporter
from nbgrader.converters import Autograde, BaseConverter, NbGraderException

from ..errors import CourseError
from .discovery import folders


class Grading(NotebookExporter):
    """Makes `nbgrader autograde`, and Formgrader's button, grade through embedlab."""


class Generating(NotebookExporter):
    """Makes nbgrader find the source notebooks, whatever the course folder is called."""


class Feedback(HTMLExporter):
    """Makes `nbgrader generate_feedback` find every student, whatever their id."""


_stock_start = Autograde.start
_stock_find = BaseConverter.init_notebooks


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


def _find(converter: BaseConverter) -> None:
    course, step = converter.coursedir, converter._input_directory
    converter.assignments = {}
    if issubclass(converter.exporter_class, Generating | Feedback):
        for folder in folders(course, step):
            names = glob.glob(f"{course.notebook_id}.ipynb", root_dir=folder)
            if names:
                converter.assignments[folder] = [os.path.join(folder, name) for name in names]
    if not converter.assignments:
        _stock_find(converter)


Autograde.start = _start
BaseConverter.init_notebooks = _find
