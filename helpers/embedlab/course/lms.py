"""Sort the files of a Canvas, Moodle or plain archive into one upload per person."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import PurePosixPath

from .collect_archive import File

_CANVAS = re.compile(
    r"(?:(?P<name>[^ .]*?)_)??(?P<late>(?:LATE|late)_)?(?P<id>[1-9]\d*|anon_[A-Za-z0-9]{5})_"
    r"(?:(?P<attachment>[1-9]\d*)_(?P<file>.+)|(?P<page>(?:text|link)\.html))"
)
_MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
# Canvas adds one of these to a name that the student has uploaded before.
_REPEAT = re.compile(r"-(?:[1-9]\d?|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=\.\w+$)")
_COPY = re.compile(r" ?\((\d+)\)$")
_WORK = ".ipynb", ".zip"


@dataclass
class Upload:
    """One person's files. `lms` is "" in a plain archive, and `late_by` None if it is not told."""

    lms: str
    lms_id: str
    name: str
    files: list[File] = field(default_factory=list)
    superseded: list[str] = field(default_factory=list)
    late_by: timedelta | None = None
    email: str = ""

    @property
    def label(self) -> str:
        return f"{self.name} ({self.lms} id {self.lms_id})".strip() if self.lms else self.name

    @property
    def anonymous(self) -> bool:
        return self.lms_id.startswith("anon_") or (self.lms, self.name) == ("Moodle", "Participant")


Sorted = tuple[list[Upload], list[File]]
"""The uploads, and the files that belong to nobody."""


def sort_files(
    files: list[File], titles: Sequence[str], others: Sequence[str], known: Callable[[str], bool]
) -> Sorted:
    """`titles` name this assignment and its notebooks, and `others` the other assignments."""
    while _is_wrapped(files, titles, known):
        files = [file.at(*file.parts[1:]) for file in files]
    if any(_MOODLE.fullmatch(file.parts[0]) for file in files):
        return _moodle(files)
    canvas = [file for file in files if len(file.parts) == 1 and _CANVAS.fullmatch(file.parts[0])]
    work = {file.source for file in files if file.suffix in _WORK}
    # A plain name such as jo_2024_1_notes.ipynb can look like Canvas's, but not most of them.
    if canvas and 2 * sum(file.source in work for file in canvas) >= len(work):
        return _canvas(files)
    return _plain(files, titles, others)


def _is_wrapped(files: list[File], titles: Sequence[str], known: Callable[[str], bool]) -> bool:
    """Whether everything lies in one folder that is not a student's."""
    top = files[0].parts[0]
    if any(len(file.parts) == 1 or file.parts[0] != top for file in files):
        return False
    unnamed = any(
        not _owner(file.parts[1], titles)
        for file in files
        if len(file.parts) > 2 or file.suffix in _WORK
    )
    return not (_MOODLE.fullmatch(top) or known(top) or unnamed)


def _moodle(files: list[File]) -> Sorted:
    uploads: dict[str, Upload] = {}
    strays = []
    for file in files:
        found = _MOODLE.fullmatch(file.parts[0])
        if found and (parts := tuple(filter(None, (found["file"], *file.parts[1:])))):
            upload = uploads.setdefault(found["id"], Upload("Moodle", found["id"], found["name"]))
            upload.files.append(file.at(*parts))
        else:
            strays.append(file)
    return list(uploads.values()), strays


def _canvas(files: list[File]) -> Sorted:
    people: dict[str, list[tuple[re.Match[str], File]]] = defaultdict(list)
    strays = []
    for file in files:
        if len(file.parts) == 1 and (found := _CANVAS.fullmatch(file.parts[0])):
            people[found["id"]].append((found, file.at(found["file"] or found["page"])))
        else:
            strays.append(file)
    uploads = []
    for id, entries in people.items():
        entries.sort(key=lambda entry: int(entry[0]["attachment"] or 0))
        last = entries[-1][0]
        # Canvas says that work is late, and not by how much.
        late_by = timedelta(seconds=1 if last["late"] else 0)
        uploads.append(upload := Upload("Canvas", id, last["name"] or "", late_by=late_by))
        for name, versions in _grouped((_REPEAT.sub("", f.parts[0]), f) for _, f in entries):
            if versions[0].suffix in (*_WORK, ".py"):
                _keep_last(upload, versions, name)
                continue
            # data-1.csv may be data.csv sent again, or the first of a series.
            upload.files += versions
            if len(versions) == 1 and versions[0].parts != (name,):
                upload.files.append(versions[0].at(name))
    return uploads, strays


def _plain(files: list[File], titles: Sequence[str], others: Sequence[str]) -> Sorted:
    uploads, strays = [], []
    for name, inside in _grouped((file.parts[0], file) for file in files if len(file.parts) > 1):
        own = [
            file.at(*file.parts[2 if len(file.parts) > 2 and file.parts[1] in titles else 1 :])
            for file in inside
            if len(file.parts) == 2 or file.parts[1] not in others
        ]
        if any(file.suffix in _WORK for file in own):
            uploads.append(Upload("", "", name, own))
        else:
            strays += own
    loose = [file for file in files if len(file.parts) == 1]
    works = sorted((file for file in loose if file.suffix in _WORK), key=_copy_number)
    for name, attempts in _grouped((_owner(file.parts[0], titles), file) for file in works):
        if not name:
            strays += attempts
            continue
        uploads.append(upload := Upload("", "", name))
        for _, versions in _grouped((file.suffix, file) for file in attempts):
            _keep_last(upload, versions, titles[-1] + versions[0].suffix)
    for file in (file for file in loose if file.suffix not in _WORK):
        owners = [upload for upload in uploads if file.parts[0].startswith(f"{upload.name}_")]
        if owners:
            owner = max(owners, key=lambda upload: len(upload.name))
            owner.files.append(file.at(file.parts[0].removeprefix(f"{owner.name}_")))
        else:
            strays.append(file)
    return uploads, strays


def _owner(name: str, titles: Sequence[str]) -> str:
    """Return what is left of a file's name without its type, copy number and the work's title."""
    stem = _COPY.sub("", PurePosixPath(name).stem)
    title = "|".join(map(re.escape, sorted(titles, key=len, reverse=True)))
    return re.sub(rf"(?i)^(?:{title})(?:[-_ .]+|$)|[-_ .]+(?:{title})$", "", stem)


def _copy_number(file: File) -> int:
    found = _COPY.search(PurePosixPath(file.parts[-1]).stem)
    return int(found[1]) if found else 0


def _keep_last(upload: Upload, versions: list[File], name: str) -> None:
    upload.files.append(versions[-1].at(name))
    upload.superseded += [file.source for file in versions[:-1]]


def _grouped(pairs: Iterable[tuple[str, File]]) -> Iterable[tuple[str, list[File]]]:
    groups = defaultdict(list)
    for key, file in pairs:
        groups[key].append(file)
    return groups.items()
