"""Checks, hints and quizzes: the comparison that notebooks and the grader share."""

from .notebook import check, hidden_tests, hint, needs, solution

__all__ = ["check", "hidden_tests", "hint", "needs", "solution"]
