"""The course's settings, for nbgrader and for embedlab."""

from pathlib import Path

from embedlab.grading.config import configure

c = get_config()
configure(c)

c.CourseDirectory.course_id = "embedlab"
c.Exchange.root = str(Path(__file__).resolve().parent / "exchange")

# These are the grader's settings, with their defaults.
# c.Grader.seconds = 7        # for one call of an answer, or one statement
# c.Grader.memory_mb = 2048   # for one submission
# c.Grader.workers = 0        # submissions at once; 0 fits the cores and the memory
# c.Grader.run_demos = False  # True also runs training and plots, to show them in Formgrader
# c.Grader.scheduler = ""     # a Dask scheduler's address, to grade on its workers

# Late work keeps its marks unless you say otherwise.
# c.LateSubmissionPlugin.penalty_method = "zero"
