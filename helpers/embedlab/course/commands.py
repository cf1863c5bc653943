"""The `collect` and `report` commands. nbgrader is slow to import, so each waits until it runs."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_collect(parser: ArgumentParser) -> None:
    parser.add_argument("assignment", help="for instance 01_averaging")
    parser.add_argument(
        "archive", type=Path, help="a Canvas or Moodle bulk download, or a plain zip or folder"
    )
    parser.add_argument(
        "--replace",
        action="store_true",
        help="take work that has changed since it was collected, and keep the old copy aside",
    )
    parser.add_argument(
        "--worksheet",
        type=Path,
        metavar="CSV",
        help="Moodle's grading worksheet, for email addresses and lateness",
    )
    parser.set_defaults(run=_collect)


def add_report(parser: ArgumentParser) -> None:
    parser.add_argument("assignments", nargs="*", metavar="assignment", help="default: all")
    parser.add_argument(
        "--to",
        type=Path,
        default=Path("report.html"),
        metavar="PAGE",
        help="the page to write, with a CSV of the same name beside it (default: %(default)s)",
    )
    parser.set_defaults(run=_report)


def _collect(args: Namespace) -> int:
    from .collect import collect
    from .folder import open_course

    # Shell completion gives source/01_averaging/ or 01_averaging/.
    assignment = Path(args.assignment).name
    course = open_course(Path.cwd())
    result = collect(course, assignment, args.archive, args.replace, args.worksheet)
    print(result.summary())
    return 0 if result.ok else 1


def _report(args: Namespace) -> int:
    from .folder import open_course
    from .report import report

    report(open_course(Path.cwd()), [Path(name).name for name in args.assignments], args.to)
    print(f"Wrote {args.to} and {args.to.with_suffix('.csv')}.")
    return 0
