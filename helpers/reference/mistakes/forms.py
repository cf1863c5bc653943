"""Shorthand for a slip that students make in several forms."""

from embedlab.checks.model import Mistake


def variants(name: str, message: str, *edits: dict[str, str]) -> list[Mistake]:
    return [Mistake(name, message, edit) for edit in edits]
