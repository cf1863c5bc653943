"""What the grader found in one submission, kept in the autograded notebook's metadata.

The gradebook holds the marks. The record holds the reasons, and its fingerprint tells a later
run whether the submission needs grading again.
"""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

FORMAT = 1

State = Literal["graded", "flagged", "attention"]


@dataclass(frozen=True)
class Finding:
    """One exercise or quiz. `slip` names a diagnosed mistake, and is "" if there is none."""

    status: str
    share: float
    slip: str
    diagnosis: str


@dataclass(frozen=True)
class Record:
    """`state` is "attention" when nothing could be graded; `flags` are sentences saying why."""

    state: State
    flags: list[str]
    findings: dict[str, Finding]
    fingerprint: str

    def metadata(self) -> dict[str, Any]:
        return {"embedlab": {"format": FORMAT, **asdict(self)}}


def read_record(notebook: Path) -> Record | None:
    """Return the record in an autograded notebook, or None if there is no whole one."""
    try:
        data = json.loads(notebook.read_bytes())["metadata"]["embedlab"]
        findings = {name: Finding(**found) for name, found in data["findings"].items()}
        return Record(data["state"], data["flags"], findings, data["fingerprint"])
    except (OSError, ValueError, KeyError, TypeError):
        return None
