"""Which offered rows are news, and which are held already."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from datetime import UTC, datetime
from decimal import Decimal

from pipelines.readers.tables.findings import Candidate
from warehouse.money.assumptions import span_of, subject_of
from warehouse.records.entered import Allocation, MarketFigure, Record, SupplyLink, VendorFigure
from warehouse.records.provenance import Sourced
from warehouse.settle.events import IDENTITY, identity
from warehouse.settle.market import market_key
from warehouse.stores.inputs import Inputs

Row = Sourced[Record]


def topic_of(record: Record) -> Hashable:
    """Rows on one topic compete: one of them stands. Assumptions compete only where their dates overlap."""
    if isinstance(record, VendorFigure):
        is_guidance = record.basis == "guidance"
        return record.vendor, record.metric, record.measure, record.of, record.period, is_guidance
    if isinstance(record, MarketFigure):
        return record.kind, market_key(record)
    if isinstance(record, Allocation | SupplyLink):
        return record.kind, subject_of(record)
    return record.kind, identity(record) if type(record) in IDENTITY else record


def overlap(one: Record, other: Record) -> bool:
    """Whether two rows on one topic speak of the same time."""
    if isinstance(one, Allocation | SupplyLink) and isinstance(other, Allocation | SupplyLink):
        spans = span_of(one), span_of(other)
        return max(span.first for span in spans) <= min(span.last for span in spans)
    return True


def _is_figure(record: Record) -> bool:
    return isinstance(record, VendorFigure | MarketFigure)


def _date(record: Record) -> object:
    return getattr(record, record.date_field) if record.date_field else None


def _content(record: Record) -> Hashable:
    """All that a row says but its date. 4.7 and 4.70 are equal here."""
    return type(record), *[cell for name, cell in vars(record).items() if name != record.date_field]


def _decimals(record: Record) -> int:
    value: Decimal | None = vars(record).get("value")
    return 0 if value is None else -int(value.as_tuple().exponent)


class Sieve:
    """Sorts one entry's rows into new ones and duplicates."""

    def __init__(self, inputs: Inputs, candidates: Sequence[Candidate], *, override: bool) -> None:
        self._candidates, self._override = candidates, override
        self._copies: dict[Hashable, dict[object, Row]] = {}
        self.sourced: dict[Hashable, list[Row]] = defaultdict(list)
        """By topic, the rows in force of the kinds on offer, oldest first."""
        self.new: dict[int, Row] = {}
        """By position among the candidates, each row that is to be stored, as the ledger will hold it."""
        self.added: dict[Hashable, list[int]] = defaultdict(list)
        """By topic, the positions of the new rows."""
        for model in {type(item.record) for item in candidates}:
            for row in inputs.of(model):
                self.sourced[topic_of(row.record)].append(row)
                self._remember(_content(row.record), row)
        entry = 1 + max((row.sequence[0] for row in inputs.history if row.ledger_id), default=0)
        self._sort(entry, datetime.now(UTC))

    def _remember(self, content: Hashable, row: Row) -> None:
        copies = self._copies.setdefault(content, {})
        # Taken out first, so that the newest copy is always the last.
        copies.pop(_date(row.record), None)
        copies[_date(row.record)] = row

    def _sort(self, entry: int, now: datetime) -> None:
        last_words: dict[Hashable, tuple[int, Row, Row]] = {}
        for position, candidate in enumerate(self._candidates):
            record, content = candidate.record, _content(candidate.record)
            row = Sourced(record, "user", now, f"{entry}.{position + 1}", None, self._override)
            copy = self._copy_of(candidate, content)
            topic = topic_of((copy or row).record)
            slot = topic, vars(record).get("from_quarter")
            if copy:
                last_words[slot] = position, row, copy
            else:
                last_words.pop(slot, None)
                self._add(position, row, topic)
                self._remember(content, row)
        # Only an entry's last word on a topic can go back to an earlier value. Its other rows are history.
        for position, row, copy in last_words.values():
            if self._goes_back(row, copy):
                self._add(position, row, topic_of(row.record))
        self.new = dict(sorted(self.new.items()))

    def _add(self, position: int, row: Row, topic: Hashable) -> None:
        self.new[position] = row
        self.added[topic].append(position)

    def _copy_of(self, candidate: Candidate, content: Hashable) -> Row | None:
        copies = self._copies.get(content)
        if not copies:
            return None
        copy = (
            next(reversed(copies.values())) if candidate.dated_today else copies.get(_date(candidate.record))
        )
        if copy is None or (self._override and _is_figure(copy.record) and not copy.override):
            return None
        # A spreadsheet drops a trailing zero; that is the same statement, less well kept.
        return copy if _decimals(candidate.record) <= _decimals(copy.record) else None

    def _goes_back(self, row: Row, copy: Row) -> bool:
        """Whether an edit has replaced the held copy, and storing the row again would undo that."""
        topic = topic_of(copy.record)
        rows = [*self.sourced.get(topic, ()), *(self.new[position] for position in self.added.get(topic, ()))]
        edit = next((r for r in reversed(rows) if r.origin == "user" and overlap(r.record, row.record)), None)
        if edit is None or edit.sequence <= copy.sequence:
            return False
        if copy.origin == "user" and _is_figure(row.record):
            return precedence(row) > precedence(edit)
        return True


def precedence(row: Row) -> tuple[object, ...]:
    """Among a user's figures on one topic: an override, then the later publication, then the later entry."""
    return row.override, None if row.override else row.public_from, row.sequence
