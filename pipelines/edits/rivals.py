"""What new rows do to the rows on their topics: which they replace, and to which they lose."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from pipelines.edits.cautions import Warnings
from pipelines.edits.duplicates import Row, Sieve, overlap, precedence
from pipelines.readers.tables.findings import Candidate
from warehouse.catalog import Catalog
from warehouse.figures.wording import amount
from warehouse.records.entered import TABLE_KINDS, Allocation, MarketFigure, SupplyLink, VendorFigure
from warehouse.records.fields import period_span
from warehouse.records.periods import Span
from warehouse.records.provenance import Sourced
from warehouse.settle.describe import stated_value
from warehouse.settle.market import settle_market
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settle import settle_vendors
from warehouse.settle.vendors.settled import Key, Rank, SettledVendor, Statement
from warehouse.settle.vendors.winners import pick_winners, stated_statement
from warehouse.stores.inputs import Inputs

_HOW_TO_WIN = "To make it win, enter it as an override (--override), with the reason in `note`."
_STRONGER = {Rank.FILED: "a filing", Rank.OVERRIDE: "an override"}


class Contest:
    """The warehouse's own rules say who wins.

    They are asked only about the topics that have a rival, so that a large import does not cost a build.
    """

    def __init__(
        self, inputs: Inputs, offered: Sequence[Candidate], sieve: Sieve, warnings: Warnings
    ) -> None:
        self._inputs, self._offered, self._sieve, self._warnings = inputs, offered, sieve, warnings
        self.supersedes: dict[int, int] = {}
        """By position, how many rows a new one replaces."""
        self.loses: set[int] = set()
        vendors = {row.record.vendor for row in sieve.new.values() if isinstance(row.record, VendorFigure)}
        others = replace(inputs, history=tuple(row for row in inputs.history if row.origin != "user"))
        self.settled_vendors: dict[str, SettledVendor] = (
            settle_vendors(others, only=vendors) if vendors else {}
        )
        """The vendors concerned, without any of the user's rows."""
        self._settle_vendor_figures()
        for topic, positions in sieve.added.items():
            record, sourced = sieve.new[positions[0]].record, sieve.sourced.get(topic, [])
            if isinstance(record, Allocation | SupplyLink):
                self._replace_overlapped(positions, sourced)
            elif (
                isinstance(record, VendorFigure)
                or record.kind not in TABLE_KINDS
                or len(positions) + len(sourced) == 1
            ):
                continue
            elif isinstance(record, MarketFigure):
                self._settle_market_figures(positions, sourced)
            else:
                self._crown(max(positions), positions, has_rival=bool(sourced))

    def _crown(self, winner: int, positions: list[int], *, has_rival: bool) -> None:
        """A new row stands, and replaces the one that stood and the entry's other rows on its topic."""
        self.supersedes[winner] = has_rival + len(positions) - 1
        if len(positions) > 1:
            other = self._offered[next(position for position in positions if position != winner)].place
            also = f" (another is row {other.row})" if other.row else ""
            message = (
                f"is one of {len(positions):,} rows on the same thing{also}. All are kept, "
                "and this one stands."
            )
            self._warnings.add("repeated", self._offered[winner], message)

    def _lose(self, position: int, message: str) -> None:
        self.loses.add(position)
        self._warnings.add("loses", self._offered[position], message)

    def _replace_overlapped(self, positions: list[int], sourced: list[Row]) -> None:
        for position in positions:
            if any(overlap(self._sieve.new[position].record, rival.record) for rival in sourced):
                self.supersedes[position] = 1

    def _settle_market_figures(self, positions: list[int], sourced: list[Row]) -> None:
        new = self._sieve.new
        # Only the latest of the dated rows, or of the undated, can win.
        in_order = sorted(positions, key=lambda position: (new[position].public_from, position))
        finalists = {
            vars(new[position].record)["published_on"] is None: new[position] for position in in_order
        }
        statements = settle_market(replace(self._inputs, history=(*sourced, *finalists.values())))
        current = next(item.record for item in statements if item.is_current)
        winner = next((position for position in positions if new[position].record is current), None)
        if winner is not None:
            self._crown(winner, positions, has_rival=bool(sourced))
            return
        rival = f"{stated_value(current)} ({current.source})"
        for position in positions:
            self._lose(
                position, f"is kept, but loses to {rival}, a later publication or an override. {_HOW_TO_WIN}"
            )

    def _settle_vendor_figures(self) -> None:
        catalog = self._inputs.catalog
        new: dict[tuple[str, Key], list[int]] = defaultdict(list)
        for position, row in self._sieve.new.items():
            if isinstance(row.record, VendorFigure) and row.record.basis != "guidance":
                new[row.record.vendor, _key(catalog, row.record)].append(position)
        entered: dict[tuple[str, Key], list[Sourced[VendorFigure]]] = defaultdict(list)
        for sourced in self._inputs.of(VendorFigure) if new else ():
            if sourced.origin == "user" and sourced.record.basis != "guidance":
                entered[sourced.record.vendor, _key(catalog, sourced.record)].append(sourced)
        standing = {
            (vendor, statement.key): statement
            for vendor, settled in self.settled_vendors.items()
            for statement, outcome in settled.outcomes.items()
            if outcome == "won"
        }
        for topic, positions in new.items():
            if len(positions) > 1 or topic in entered or topic in standing:
                naming = Naming(catalog, topic[0])
                rivals = [stated_statement(naming, sourced) for sourced in entered.get(topic, ())]
                self._settle_key(
                    topic[0], positions, [*rivals, standing[topic]] if topic in standing else rivals
                )

    def _settle_key(self, vendor: str, positions: list[int], rivals: list[Statement]) -> None:
        rows = {position: cast(Sourced[VendorFigure], self._sieve.new[position]) for position in positions}
        # Of rows worded and rounded alike, none can only round another, so the latest stands for them all.
        in_order = sorted(positions, key=lambda position: precedence(rows[position]))
        finalists = list({_fineness(rows[position].record): position for position in in_order}.values())
        if len(finalists) == 1 and not rivals:
            self._crown(finalists[0], positions, has_rival=False)
            return
        naming, settled = (
            Naming(self._inputs.catalog, vendor),
            SettledVendor(vendor, self.settled_vendors[vendor].calendar),
        )
        own = {stated_statement(naming, rows[position]): position for position in finalists}
        pick_winners(settled, [*rivals, *own])
        (winner,) = settled.winners.values()
        if winner in own:
            self._crown(own[winner], positions, has_rival=bool(rivals))
            return
        self.loses.update(positions)
        for statement, position in own.items():
            self._lose(position, _why_it_loses(statement, winner))


def _fineness(row: VendorFigure) -> tuple[object, ...]:
    return row.qualifier, row.unit, row.value.as_tuple().exponent


def _key(catalog: Catalog, row: VendorFigure) -> Key:
    span = period_span(row.period)
    is_balance = row.metric in catalog.metrics and catalog.metrics[row.metric].kind == "balance"
    return Key(row.metric, row.measure, row.of, Span.single(span.last) if is_balance else span)


def _why_it_loses(statement: Statement, winner: Statement) -> str:
    own, other = statement.figure, winner.figure
    value = other.words if winner.rank != Rank.FILED else amount(other.value, other.unit, 5)
    origin = ", ".join(
        filter(None, (other.source, winner.sourced.ledger_id and f"ledger row {winner.sourced.ledger_id}"))
    )
    rival = (
        f"the {'filed' if winner.rank == Rank.FILED else 'stored'} {value}{f' ({origin})' if origin else ''}"
    )
    if own.unit == other.unit and own.interval.overlaps(other.interval):
        return f"is kept, and agrees with {rival}, which stands."
    reason = _STRONGER.get(winner.rank, "a later publication")
    return f"disagrees with {rival}. It is kept, but loses to {reason}. {_HOW_TO_WIN}"
