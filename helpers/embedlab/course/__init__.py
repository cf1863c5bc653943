"""Making and running a course: build, hand out, collect and report."""
