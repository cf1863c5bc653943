"""The nbgrader plug-ins: rebuild a submission, run it contained, judge it, save the marks."""
