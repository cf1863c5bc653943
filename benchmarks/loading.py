"""Time the loading of vectors, with gensim as a peer. Each load runs in a fresh process."""

import argparse
import compileall
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import embedlab

PROBE = """
import json, pathlib, sys, time
path = sys.argv[1]
{setup}
start = time.perf_counter()
{timed}
seconds = time.perf_counter() - start
if sys.platform == "linux":
    # Linux's ru_maxrss would include the peak of the parent process.
    status = pathlib.Path("/proc/self/status").read_text()
    peak = 1024 * int(status.split("VmHWM:")[1].split()[0])
elif sys.platform == "win32":
    import psutil
    peak = psutil.Process().memory_info().peak_wset
else:
    import resource
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(json.dumps([seconds, peak / 1e6]))
"""
GENSIM = "gensim, `load_word2vec_format`"
FIRST = "embedlab, first load"
AGAIN = "embedlab, next load"
BUNDLED = "`import embedlab` + `load_vectors()`, bundled"
LOADS = {
    GENSIM: (
        "from gensim.models import KeyedVectors",
        "KeyedVectors.load_word2vec_format(path, no_header=True)",
    ),
    FIRST: ("from embedlab import load_vectors", "load_vectors(path)"),
    AGAIN: ("from embedlab import load_vectors", "load_vectors(path)"),
    BUNDLED: ("", "import embedlab; embedlab.load_vectors()"),
}


def write_glove(path: Path, words: int, dimensions: int) -> None:
    """Write random vectors with five significant digits, as GloVe's own files have."""
    rng = np.random.default_rng(0)
    template = "word%d" + " %.5g" * dimensions + "\n"
    with path.open("w", encoding="utf-8") as file:
        for row in range(words):
            file.write(template % (row, *rng.normal(0, 0.6, dimensions).tolist()))


def measure(setup: str, timed: str, path: Path, cache: Path) -> tuple[float, float]:
    output = subprocess.check_output(
        [sys.executable, "-c", PROBE.format(setup=setup, timed=timed), path],
        env=os.environ | {"EMBEDLAB_CACHE": str(cache), "TQDM_DISABLE": "1"},
    )
    seconds, megabytes = json.loads(output)
    return seconds, megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=400_000)
    parser.add_argument("--dimensions", type=int, default=50)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    compileall.compile_dir(Path(embedlab.__file__).parent, quiet=1)

    runs: dict[str, list[tuple[float, float]]] = {name: [] for name in LOADS}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "glove.txt")
        write_glove(path, options.words, options.dimensions)
        for repeat in range(options.repeats):
            for name, (setup, timed) in LOADS.items():
                runs[name].append(measure(setup, timed, path, Path(folder, f"cache{repeat}")))

    print(f"{options.words:,} x {options.dimensions} GloVe text, median of {options.repeats}.")
    print("Memory is the whole process's peak. Only the last row's time includes imports.\n")
    print("| Load | Seconds | Peak MB | Speed against gensim |\n|---|--:|--:|--:|")
    peer = statistics.median(seconds for seconds, _ in runs[GENSIM])
    for name, results in runs.items():
        seconds, megabytes = map(statistics.median, zip(*results, strict=True))
        ratio = "" if name == BUNDLED else f"{peer / seconds:.1f}x"
        print(f"| {name} | {seconds:.2f} | {megabytes:.0f} | {ratio} |")


if __name__ == "__main__":
    main()
