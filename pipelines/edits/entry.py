"""The one road into the ledger, for a file, a form, an edited assumption or an accepted proposal."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from pipelines.edits.cautions import Warnings, add_cautions
from pipelines.edits.checks import RowChecks, assumption_set_problems
from pipelines.edits.duplicates import Sieve
from pipelines.edits.effects import Effect, EntryEffects
from pipelines.load.gather import gather
from pipelines.readers.tables.findings import Candidate, Problem, RefusedError
from warehouse.catalog import Catalog
from warehouse.home.collector import collector_paused
from warehouse.home.folder import Home
from warehouse.records.entered import Record
from warehouse.records.estimates import Estimate
from warehouse.records.kinds import TABLE_KINDS
from warehouse.records.provenance import Sourced
from warehouse.settle.describe import describe
from warehouse.stores.inputs import Inputs
from warehouse.stores.ledger import Ledger


@dataclass(frozen=True)
class Receipt:
    """What an entry does. Every offered row is either new or a duplicate."""

    offered: Sequence[Candidate]
    added: dict[int, Sourced[Record]]
    """The new rows, by their position among those offered."""
    supersedes: dict[int, int]
    """By position, how many earlier rows a new one replaces."""
    loses: frozenset[int]
    """The positions of new rows that are kept, though another statement stands."""
    warnings: list[str]
    effects: list[Effect]
    entry_id: int | None = None
    """The ledger entry, once stored. None if there was nothing new."""

    @cached_property
    def new(self) -> int:
        return sum(row.record.kind in (*TABLE_KINDS, Estimate.kind) for row in self.added.values())

    @property
    def duplicate(self) -> int:
        return len(self.offered) - len(self.added)

    @property
    def superseded(self) -> int:
        return sum(self.supersedes.values())

    @property
    def summary(self) -> str:
        return f"{self.new:,} new, {self.duplicate:,} duplicate, {self.superseded:,} superseded"

    def preview(self, catalog: Catalog, most: int) -> list[dict[str, object]]:
        """The first rows in words, each with what becomes of it."""
        return [
            {
                "from": str(item.place),
                "outcome": self.outcome(position),
                "what": describe(catalog, item.record),
            }
            for position, item in enumerate(self.offered[:most])
        ]

    def outcome(self, position: int) -> str:
        if position not in self.added:
            return "duplicate"
        if position in self.loses:
            return "new, but loses"
        return "new, supersedes" if self.supersedes.get(position) else "new"


def plan_entry(
    inputs: Inputs,
    records: Sequence[Record | Candidate],
    *,
    override: bool = False,
    problems: Sequence[Problem] = (),
) -> Receipt:
    """What storing these would do. Raises `RefusedError` with every problem, the given ones included."""
    offered = [item if isinstance(item, Candidate) else Candidate(item) for item in records]
    found = [*problems, *RowChecks(inputs, override=override).problems(offered)]
    if found:
        raise RefusedError(found)
    sieve = Sieve(inputs, offered, override=override)
    new = [offered[position] for position in sieve.new]
    if found := assumption_set_problems(inputs, new):
        raise RefusedError(found)
    warnings = Warnings(inputs.catalog)
    effects = EntryEffects(inputs, offered, sieve, warnings)
    add_cautions(inputs, new, effects.settled_before, warnings)
    lines = [*warnings.lines(), *effects.conflicts]
    if new:
        # A document brings no rows, and the market is slow to import.
        from warehouse.money.preview import market_warnings

        lines += market_warnings(inputs, [item.record for item in new])
    return Receipt(offered, sieve.new, effects.supersedes, frozenset(effects.loses), lines, effects.levels)


def store_entry(
    ledger: Ledger, receipt: Receipt, *, file: str | None, who: str | None = None, override: bool = False
) -> Receipt:
    """The caller has held `ledger.lock` since it gathered the inputs for this receipt."""
    if not receipt.added:
        return receipt
    header = ledger.add([row.record for row in receipt.added.values()], file=file, who=who, override=override)
    return replace(receipt, entry_id=header.id)


def enter(
    home: Home,
    records: Sequence[Record | Candidate],
    *,
    file: str | None,
    who: str | None = None,
    override: bool = False,
) -> Receipt:
    """Check the records and store the new ones as one entry. `file` says where they came from."""
    ledger = Ledger(home)
    with collector_paused(), ledger.lock:
        receipt = plan_entry(gather(home), records, override=override)
        return store_entry(ledger, receipt, file=file, who=who, override=override)
