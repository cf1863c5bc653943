"""The `embedlab` command. Each part imports what it needs only when it runs."""

import os
import sys
import sysconfig
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from importlib.metadata import version
from itertools import pairwise
from pathlib import Path

from .course.commands import add_collect, add_report
from .errors import CourseError


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    argv = list(sys.argv[1:] if argv is None else argv) or ["--help"]
    args, unknown = parser.parse_known_args(argv)
    if unknown and args.run is not _lab:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    for option, value in pairwise(argv):
        if option in unknown and "=" not in option and Path(value) == args.folder:
            parser.error(f"write {option}={value}, or name your folder before {option}")
    args.jupyter = unknown
    # Our environment may not be active, and nbgrader looks for alembic on PATH.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    for stream in (sys.stdout, sys.stderr):
        # Windows' default encoding has no tick or cross.
        getattr(stream, "reconfigure", dict)(errors="replace")
    try:
        return int(args.run(args))
    except (CourseError, OSError) as error:
        print(f"embedlab: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog="embedlab", description="A course workbook on word embeddings.")
    parser.add_argument("--version", action="version", version=version("embedlab"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(name: str, about: str, run: Callable[[Namespace], int] | None = None) -> ArgumentParser:
        command = commands.add_parser(name, help=about, description=about, allow_abbrev=False)
        command.set_defaults(run=run)
        return command

    lab = add("lab", "open the workbook in JupyterLab; other options go to JupyterLab", _lab)
    lab.add_argument("folder", nargs="?", type=Path, metavar="DIR", help="default: workbook")
    lab.add_argument("--reset", metavar="NOTEBOOK", help="start one afresh, keeping the old copy")
    lab.add_argument("--port", type=int, help="default: 8888, or the next that is free")
    lab.add_argument("--no-browser", action="store_true", help="only print the address")
    check = add("check", "score a notebook, or a folder of them, as the grader would", _check)
    check.add_argument("path", nargs="?", type=Path, metavar="PATH", help="default: your workbook")
    init = add("init", "make a course folder that is ready for nbgrader", _init)
    init.add_argument("folder", type=Path, metavar="DIR")
    build = add("build", "regenerate release/, solutions/ and the gradebook", _build)
    how = build.add_mutually_exclusive_group()
    how.add_argument("--check", action="store_true", help="write nothing; fail if out of date")
    how.add_argument("--rerun", action="store_true", help="run even the unchanged solutions")
    demo = add("demo", "grade a small made-up class, from start to report", _demo)
    demo.add_argument("folder", nargs="?", type=Path, default=Path("embedlab-demo"), metavar="DIR")
    bundle = add("bundle", "make the students' download, which has no key", _bundle)
    bundle.add_argument("assignments", nargs="*", metavar="assignment", help="default: all")
    bundle.add_argument("--to", type=Path, default=Path("embedlab-student.zip"), metavar="ZIP")
    add_collect(add("collect", "take in a download from Canvas or Moodle, or a folder"))
    add_report(add("report", "write a page and a CSV on how the class did"))
    return parser


def _lab(args: Namespace) -> int:
    from .course.lab import lab, reset

    if args.reset is not None:
        print(reset(args.folder, args.reset))
        return 0
    own = [] if args.port is None else [f"--port={args.port}"]
    return lab(args.folder, own + ["--no-browser"] * args.no_browser + args.jupyter)


def _check(args: Namespace) -> int:
    from .course.check import check

    return 0 if check(args.path) else 1


def _init(args: Namespace) -> int:
    from .course.init import init

    init(args.folder)
    print(
        f"The course in {args.folder} is ready. In that folder, put students' work in\n"
        "submitted/<student>/01_averaging/ and run: nbgrader autograde 01_averaging"
    )
    return 0


def _build(args: Namespace) -> int:
    from .course.build import build
    from .course.folder import open_course

    course = open_course(Path.cwd())
    stale = build(course, args.check, args.rerun)
    for path in stale:
        print("Out of date:" if args.check else "Updated", path.relative_to(course.root))
    if args.check and stale:
        raise CourseError(
            "The generated files have drifted from their source. Run `embedlab build`."
        )
    print("The course is up to date.")
    return 0


def _demo(args: Namespace) -> int:
    from .course.demo import demo

    demo(args.folder)
    return 0


def _bundle(args: Namespace) -> int:
    from .course.bundle import bundle
    from .course.folder import open_course

    bundle(open_course(Path.cwd()), [Path(name).name for name in args.assignments], args.to)
    print(f"Wrote {args.to}.")
    return 0
