"""Time `nbgrader autograde` on a class, with embedlab and as stock nbgrader.

Stock is timed on a sample of the class, and scaled up without counting its start-up again.
"""

import argparse
import tempfile
from pathlib import Path

from classes import compare, enrol, marks, nbgrader, new_course, stock_copy
from troubled import endless_loop_cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--sample", type=int, default=8, help="for stock, skipping the demos")
    parser.add_argument("--full-sample", type=int, default=2, help="for stock, with every cell")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        ours = new_course(Path(scratch, "ours"))
        enrol(ours, ours, range(options.students))
        taken = nbgrader(ours, "autograde", "*").seconds
        print(f"{options.students} students × 5 notebooks, embedlab: {taken:.1f} s", flush=True)
        print(f"Again, with nothing changed: {nbgrader(ours, 'autograde', '*').seconds:.1f} s")

        for size, skip in (options.full_sample, False), (options.sample, True):
            stock = stock_copy(ours, Path(scratch, f"stock-{skip}"))
            enrol(stock, ours, range(size), skip=skip)
            start_up = nbgrader(stock, "--version").seconds
            sample = nbgrader(stock, "autograde", "*").seconds
            whole = start_up + (sample - start_up) * options.students / size
            print(
                f"Stock, {'demos skipped' if skip else 'every cell'}: {sample:.1f} s for {size} "
                f"students, so {whole:.0f} s for the class, {whole / taken:.1f}× ours; "
                + compare(marks(ours), marks(stock)),
                flush=True,
            )

        for assignment in sorted(path.name for path in (ours / "source").iterdir()):
            one = ("autograde", assignment, "--student=s0000", "--force")
            seconds = [nbgrader(root, *one).seconds for root in (ours, stock)]
            print("One student, {}: {:.1f} s; stock {:.1f} s".format(assignment, *seconds))
        for name, seconds_more in endless_loop_cost(ours):
            print(f"An endless loop in {name} adds {seconds_more:.1f} s", flush=True)


if __name__ == "__main__":
    main()
