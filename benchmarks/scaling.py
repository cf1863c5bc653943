"""Compare a class of 1,000 with one of 100, on one assignment: time, and the grader's memory."""

import tempfile
from pathlib import Path

from classes import enrol, nbgrader, new_course

ASSIGNMENT = "01_averaging"


def main() -> None:
    seconds = []
    for size in (100, 1000):
        with tempfile.TemporaryDirectory() as scratch:
            course = new_course(Path(scratch))
            enrol(course, course, range(size), ASSIGNMENT)
            cost = nbgrader(course, "autograde", ASSIGNMENT)
        seconds.append(cost.seconds)
        print(
            f"{size:,} students: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB at most", flush=True
        )
    print(f"Ten times the class takes {seconds[1] / seconds[0]:.1f}× the time.")


if __name__ == "__main__":
    main()
