"""The drop folder: each file in `inbox/` is taken in by itself, then moved to `done/` or `refused/`."""

from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from filelock import FileLock

from pipelines.ingest.files import Options, ingest
from pipelines.readers.tables.findings import RefusedError
from warehouse.home.files import write_atomically
from warehouse.home.folder import REFUSAL_SUFFIX, Home

# What an editor, a browser or a file manager leaves beside a file, or names one that it is still writing.
_PASSING_PREFIXES = (".", "~$")
_PASSING_SUFFIXES = (".tmp", ".part", ".partial", ".crdownload", ".download", "desktop.ini", "thumbs.db")


@dataclass
class InboxReport:
    lines: list[str] = field(default_factory=list)
    """What was taken in, with any warnings."""
    refused: list[str] = field(default_factory=list)
    """One line a file: its name, its first problem, and where the rest are."""


def take_inbox(home: Home) -> InboxReport:
    """Safe to repeat: a file is moved only after it is stored, and its rows would be duplicates."""
    report = InboxReport()
    with FileLock(home.lock("inbox")):
        for path in _waiting(home.inbox):
            try:
                intake = ingest(home, [path], Options())
            except RefusedError as error:
                report.refused.append(_refuse(path, error))
            else:
                _move(path, "done")
                report.lines += [*intake.summaries(), *intake.remarks, *intake.receipt.warnings]
    return report


def _waiting(inbox: Path) -> list[Path]:
    """Oldest first, so that a correction comes after what it corrects."""
    paths = [
        path
        for path in (inbox.iterdir() if inbox.is_dir() else ())
        if path.name not in ("done", "refused")
        and (path.is_file() or path.is_dir())
        and not path.name.startswith(_PASSING_PREFIXES)
        and not path.name.lower().endswith(_PASSING_SUFFIXES)
    ]
    return sorted(paths, key=lambda path: (path.stat().st_mtime_ns, path.name))


def _refuse(path: Path, error: RefusedError) -> str:
    moved = _move(path, "refused")
    reason = moved.with_name(moved.name + REFUSAL_SUFFIX)
    write_atomically(reason, f"{error}\n".encode(errors="replace"))
    return f"{error.lines[0].rstrip('.')}. See {reason}"


def _move(path: Path, folder_name: str) -> Path:
    """Never over an earlier file of the same name."""
    folder = path.parent / folder_name
    folder.mkdir(exist_ok=True)
    names = (path.name if number == 1 else f"{path.stem} ({number}){path.suffix}" for number in count(1))
    return path.rename(next(folder / name for name in names if not (folder / name).exists()))
