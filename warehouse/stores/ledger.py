"""The user's own data: numbered JSON Lines files, one a change, that are only ever added.

An entry's first line says who, when and from which file, and holds a hash of the whole entry.
"""

import getpass
import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import Any, Literal

import orjson
from filelock import FileLock
from pydantic import AwareDatetime, BaseModel, ConfigDict, ValidationError

from warehouse.errors import FabricscopeError, InputError, describe_errors
from warehouse.home.files import TEMPORARY_SUFFIX, write_atomically
from warehouse.home.folder import FORMAT_VERSION, Home
from warehouse.records.entered import Record
from warehouse.records.estimates import Estimate
from warehouse.records.kinds import TABLE_KINDS
from warehouse.records.proposals import Decision
from warehouse.records.provenance import Sourced

_KINDS: dict[str, type[Record]] = {**TABLE_KINDS, Estimate.kind: Estimate, Decision.kind: Decision}


class Header(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    format: int = FORMAT_VERSION
    id: int
    action: Literal["add", "undo", "set_aside"]
    who: str
    at: AwareDatetime
    file: str | None = None
    override: bool = False
    retracts: tuple[str, ...] = ()
    rows: int
    sha256: str


@dataclass(frozen=True)
class Entry:
    header: Header
    records: tuple[Record, ...]


@dataclass(frozen=True)
class Loss:
    """What can still be made out of an entry that was set aside. None of it can be trusted."""

    kept: Path | None
    """None if the file was missing."""
    header: Header | None
    records: tuple[Record, ...]


class DamagedEntryError(FabricscopeError):
    """An entry is missing, or is not as it was written."""


class Ledger:
    def __init__(self, home: Home) -> None:
        self._folder = home.ledger
        self.lock = FileLock(home.lock("ledger"), is_singleton=True)
        """Re-entrant. Hold it from reading to `add` when what is added depends on what is there."""

    def entries(self) -> list[Entry]:
        """Every entry, oldest first. A damaged or missing one is an error, never skipped."""
        return [_read_entry(self._path(number), number) for number in range(1, self._last_number() + 1)]

    def history(self, entries: Sequence[Entry] | None = None) -> list[Sourced[Record]]:
        """Every row ever added, retracted ones included. Give the `entries` if they have been read."""
        entries = self.entries() if entries is None else entries
        retracted = {
            target: entry.header.at for entry in reversed(entries) for target in entry.header.retracts
        }
        rows = []
        for entry in entries:
            header = entry.header
            for position, record in enumerate(entry.records, start=1):
                row_id = f"{header.id}.{position}"
                gone = retracted.get(row_id) or retracted.get(str(header.id))
                rows.append(Sourced(record, "user", header.at, row_id, header.who, header.override, gone))
        return rows

    def rows(self) -> list[Sourced[Record]]:
        """The rows in force."""
        return [row for row in self.history() if row.retracted_at is None]

    def add(
        self, records: Sequence[Record], *, file: str | None, who: str | None = None, override: bool = False
    ) -> Header:
        """Store all of the records or none. `file` names where they came from."""
        return self._append("add", records, who, file=file, override=override)

    def undo(self, targets: Sequence[str], *, who: str | None = None) -> Header:
        """Retract rows (`12.3`) or whole entries (`12`) by adding an entry."""
        with self.lock:
            known: set[str] = set()
            in_force: set[str] = set()
            for row in self.history():
                names = {str(row.ledger_id), str(row.sequence[0])}
                known |= names
                if row.retracted_at is None:
                    in_force |= names
            for target in targets:
                if target not in known:
                    raise InputError(
                        f"The ledger has no import or row {target!r}. `ledger list` shows the IDs."
                    )
                if target not in in_force:
                    raise InputError(f"{target} has been undone already.")
            return self._append("undo", (), who, retracts=tuple(targets))

    def undo_files(self, ids: Sequence[str], *, who: str | None = None) -> Header:
        """Retract saved SEC files. The caller has found them in the archive."""
        return self._append("undo", (), who, retracts=tuple(ids))

    def set_aside(self, number: int) -> Loss:
        """Keep a damaged entry's file under `set-aside/`, and put an entry with no rows in its place."""
        with self.lock:
            if not 1 <= number <= self._last_number():
                raise InputError(f"The ledger has no entry {number}.")
            if _is_whole(path := self._path(number), number):
                raise InputError(
                    f"Entry {number} is not damaged. `fabricscope ledger undo {number}` retracts its rows."
                )
            loss = Loss(None, None, ())
            if path.exists():
                names = (self._folder / "set-aside" / f"{path.stem}-{copy}.jsonl" for copy in count(1))
                kept, content = next(name for name in names if not name.exists()), path.read_bytes()
                write_atomically(kept, content)
                loss = _salvage(kept, content)
            self._append("set_aside", (), None, id=number, file=loss.kept and f"set-aside/{loss.kept.name}")
            return loss

    def _append(self, action: str, records: Sequence[Record], who: str | None, **details: object) -> Header:
        body = b"".join(
            orjson.dumps({"kind": record.kind, "record": record.model_dump(mode="json", exclude_none=True)})
            + b"\n"
            for record in records
        )
        with self.lock:
            header = Header.model_validate(
                {
                    "id": self._last_number() + 1,
                    "action": action,
                    "who": who or _login_name(),
                    "at": datetime.now(UTC),
                    "rows": len(records),
                    "sha256": "",
                    **details,
                }
            )
            header = header.model_copy(update={"sha256": _hash(header.model_dump(mode="json"), body)})
            for leftover in self._folder.glob(f".*{TEMPORARY_SUFFIX}"):
                leftover.unlink()
            write_atomically(self._path(header.id), header.model_dump_json().encode() + b"\n" + body)
        return header

    def _path(self, number: int) -> Path:
        return self._folder / f"{number:06d}.jsonl"

    def _last_number(self) -> int:
        paths = [path for path in self._folder.glob("*.jsonl") if not path.name.startswith(".")]
        for path in paths:
            # A syncing tool's "conflicted copy" may hold rows that exist nowhere else.
            if not path.stem.isdecimal() or path != self._path(int(path.stem)):
                raise FabricscopeError(
                    f"{path} is not named like a ledger entry (000001.jsonl), so its rows would be lost. "
                    "Move it out of the ledger's folder, and `fabricscope ingest` it if its rows are wanted."
                )
        return max((int(path.stem) for path in paths), default=0)


def _hash(fields: dict[str, Any], body: bytes) -> str:
    header = {name: value for name, value in fields.items() if name != "sha256"}
    return hashlib.sha256(orjson.dumps(header, option=orjson.OPT_SORT_KEYS) + b"\n" + body).hexdigest()


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "unknown"


def _read_entry(path: Path, number: int) -> Entry:
    try:
        # Git and editors may change line endings, which is no damage.
        first, _, body = path.read_bytes().replace(b"\r\n", b"\n").partition(b"\n")
        fields = orjson.loads(first)
        if fields["format"] > FORMAT_VERSION and fields["sha256"] == _hash(fields, body):
            raise FabricscopeError(
                f"Ledger entry {path} was written by a newer Fabricscope. Upgrade to read it."
            )
        header = Header.model_validate(fields)
        lines = body.splitlines()
        if (header.id, header.rows, header.sha256) != (number, len(lines), _hash(fields, body)):
            raise ValueError("it does not match the number, count and hash in its first line")
        return Entry(header, tuple(map(_record, lines)))
    except (OSError, ValueError, KeyError, TypeError) as error:
        cause = describe_errors(error) if isinstance(error, ValidationError) else str(error)
        cause = "the file is missing" if isinstance(error, FileNotFoundError) else cause
        raise DamagedEntryError(
            f"Ledger entry {number} is damaged ({path}): {cause}. Nothing is built until you restore that "
            f"file from a backup, or go on without it: `fabricscope ledger set-aside {number}`."
        ) from error


def _record(line: bytes) -> Record:
    row = orjson.loads(line)
    return _KINDS[row["kind"]].model_validate(row["record"])


def _is_whole(path: Path, number: int) -> bool:
    try:
        _read_entry(path, number)
    except DamagedEntryError:
        return False
    return True


def _salvage(kept: Path, content: bytes) -> Loss:
    header, records = None, []
    for line in content.splitlines():
        with suppress(ValueError):
            header = header or Header.model_validate_json(line)
        with suppress(ValueError, KeyError, TypeError):
            records.append(_record(line))
    return Loss(kept, header, tuple(records))
