"""The ledger as a person reads it, and taking something back."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from heapq import merge
from typing import NamedTuple

from pipelines.load.gather import gather
from pipelines.readers.tables.findings import counted
from warehouse.catalog import Catalog
from warehouse.errors import InputError
from warehouse.home.folder import Home
from warehouse.money.assumptions import new_faults
from warehouse.money.market.settings import market_settings
from warehouse.records.assumed import Assumed, Driver, Pool
from warehouse.records.entered import Record
from warehouse.records.provenance import Sourced
from warehouse.settle.describe import describe
from warehouse.stores.archive import Archive, Document
from warehouse.stores.inputs import Inputs
from warehouse.stores.ledger import Header, Ledger
from warehouse.stores.saved_filings import file_id, standing_documents

_ROWS_DESCRIBED = 2


@dataclass(frozen=True)
class Change:
    """An entry with its rows as they stand now."""

    header: Header
    rows: list[Sourced[Record]]

    @property
    def state(self) -> str | None:
        """None for an undo, which cannot itself be undone."""
        undone = sum(row.retracted_at is not None for row in self.rows)
        if not self.rows:
            return None
        return "undone" if undone == len(self.rows) else "partly undone" if undone else "in force"

    def summary(self, catalog: Catalog) -> str:
        if self.header.action == "undo":
            return f"Undid {', '.join(self.header.retracts)}"
        if self.header.action == "set_aside":
            return "Damaged, and set aside"
        words = [describe(catalog, row.record) for row in self.rows[:_ROWS_DESCRIBED]]
        if rest := len(self.rows) - len(words):
            words.append(f"and {counted(rest, 'more row')}")
        return "; ".join(words)

    def line(self, catalog: Catalog) -> dict[str, object]:
        details = {"action": self.header.action, "rows": len(self.rows), "state": self.state}
        return {"id": str(self.header.id), **self._stamp(), **details, "what": self.summary(catalog)}

    def row_lines(self, catalog: Catalog) -> list[dict[str, object]]:
        """Each row, with its `record` in full."""
        stamp = self._stamp()
        return [
            {
                "id": row.ledger_id,
                **stamp,
                "kind": row.record.kind,
                "state": "undone" if row.retracted_at else "in force",
                "what": describe(catalog, row.record),
                "record": vars(row.record),
            }
            for row in self.rows
        ]

    def _stamp(self) -> dict[str, object]:
        header = self.header
        at = header.at.astimezone().isoformat(timespec="seconds")
        return {"at": at, "who": header.who, "file": header.file, "override": header.override}


def changes(home: Home) -> list[Change]:
    """Oldest first."""
    ledger = Ledger(home)
    entries = ledger.entries()
    rows = iter(ledger.history(entries))
    return [Change(entry.header, [next(rows) for _ in entry.records]) for entry in entries]


class SavedFiling(NamedTuple):
    id: str
    document: Document
    is_undone: bool

    def summary(self, catalog: Catalog) -> str:
        whose = f" of {catalog.label(self.document.vendor)}" if self.document.vendor else ""
        return f"SEC {self.document.kind.replace('_', ' ')}{whose}"

    def line(self, catalog: Catalog) -> dict[str, object]:
        """In the columns of an entry. The archive keeps no name of who gave it, and it is not rows."""
        return {
            "id": self.id,
            "at": self.document.fetched_at.astimezone().isoformat(timespec="seconds"),
            "who": None,
            "file": self.document.title,
            "override": False,
            "action": "upload",
            "rows": None,
            "state": "undone" if self.is_undone else "in force",
            "what": self.summary(catalog),
        }


def saved_filings(home: Home) -> list[SavedFiling]:
    """The SEC files that the user gave, oldest first."""
    given = [document for document in Archive(home).documents() if file_id(document)]
    standing = set(map(file_id, standing_documents(given, Ledger(home).entries())))
    return [SavedFiling(str(file_id(item)), item, file_id(item) not in standing) for item in given]


def made_at(item: Change | SavedFiling) -> datetime:
    return item.header.at if isinstance(item, Change) else item.document.fetched_at


def entries_and_filings(home: Home) -> list[Change | SavedFiling]:
    """Oldest first. The entries keep their order, whatever the clock said."""
    kinds: list[Sequence[Change | SavedFiling]] = [changes(home), saved_filings(home)]
    return list(merge(*kinds, key=made_at))


def undo_filings(
    home: Home, targets: Sequence[str], *, who: str | None = None
) -> tuple[Header, list[Document]]:
    ledger, targets = Ledger(home), list(dict.fromkeys(targets))
    with ledger.lock:
        held = {item.id: item for item in saved_filings(home)}
        for target in targets:
            if target not in held:
                raise InputError(f"No uploaded SEC file is called {target!r}: see `ledger list --uploads`.")
            if held[target].is_undone:
                raise InputError(f"{target} has been undone already.")
        return ledger.undo_files(targets, who=who), [held[target].document for target in targets]


def undo(
    home: Home, targets: Sequence[str], *, who: str | None = None
) -> tuple[Header, list[Sourced[Record]]]:
    """Retract rows or whole entries. Gives the entry that says so, and the rows that it took out of force."""
    ledger = Ledger(home)
    with ledger.lock:
        rows = [row for row in ledger.rows() if row.ledger_id in targets or str(row.sequence[0]) in targets]
        if any(isinstance(row.record, Assumed) for row in rows):
            _require_sound_without(gather(home), {row.ledger_id for row in rows}, "Undo those with it.")
        return ledger.undo(list(dict.fromkeys(targets)), who=who), rows


def _require_sound_without(inputs: Inputs, row_ids: Collection[str | None], advice: str) -> None:
    after = replace(inputs, history=tuple(row for row in inputs.history if row.ledger_id not in row_ids))
    if faults := new_faults(inputs, after):
        refusal = f"Nothing was undone, because other assumptions rest on it. {advice}"
        raise InputError("\n  ".join([refusal, *faults]))


def reset_assumptions(
    home: Home, *, vendor: str | None = None, line: str | None = None, who: str | None = None
) -> int:
    """Undo the user's rows, of one vendor or line if given, in one ledger entry. Returns how many."""
    ledger = Ledger(home)
    with ledger.lock:
        inputs = gather(home)
        sellers = {name: pool.seller for name, pool in market_settings(inputs.catalog).pools.items()}
        targets = [
            row.ledger_id
            for row in inputs.history
            if isinstance(row.record, Assumed)
            and row.ledger_id
            and row.retracted_at is None
            and vendor
            in (None, sellers[row.record.pool] if isinstance(row.record, Pool) else row.record.vendor)
            and line in (None, getattr(row.record, "line", None))
        ]
        advice = "Reset all of the vendor's assumptions, or edit its other lines first."
        _require_sound_without(inputs, set(targets), advice)
        if targets:
            ledger.undo(targets, who=who)
    return len(targets)


def reset_drivers(home: Home, *, who: str | None = None) -> int:
    """Undo the user's drivers in one ledger entry. Returns how many."""
    ledger = Ledger(home)
    with ledger.lock:
        targets = [row.ledger_id for row in gather(home).of(Driver) if row.ledger_id]
        if targets:
            ledger.undo(targets, who=who)
    return len(targets)
