"""Which offered rows are news, and which are stored already."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from datetime import UTC, datetime
from decimal import Decimal

from pipelines.readers.tables.findings import Candidate
from warehouse.money.assumptions import span_of
from warehouse.records.assumed import Assumed, Driver
from warehouse.records.entered import MarketFigure, Record, VendorFigure
from warehouse.records.provenance import Sourced
from warehouse.settle.trial import Row, rows_by_topic, settle_topic, topic_of
from warehouse.stores.inputs import Inputs


def overlap(one: Record, other: Record) -> bool:
    """Whether two rows on one topic speak of the same time."""
    if isinstance(one, Assumed) and isinstance(other, Assumed):
        spans = span_of(one), span_of(other)
        return max(span.first for span in spans) <= min(span.last for span in spans)
    if isinstance(one, Driver) and isinstance(other, Driver):
        return one.year == other.year or None in (one.year, other.year)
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
        self._inputs, self._candidates, self._override = inputs, candidates, override
        self._copies: dict[Hashable, dict[object, Row]] = {}
        self.stored = rows_by_topic(inputs, {type(item.record) for item in candidates})
        """By topic, the rows in force of the kinds on offer, oldest first."""
        self.new: dict[int, Row] = {}
        """By position among the candidates, each row that is to be stored, as the ledger will hold it."""
        self.added: dict[Hashable, list[int]] = defaultdict(list)
        """By topic, the positions of the new rows."""
        for rows in self.stored.values():
            for row in rows:
                self._remember(_content(row.record), row)
        entry = 1 + max((row.sequence[0] for row in inputs.history if row.ledger_id), default=0)
        self._sort(entry, datetime.now(UTC))

    def _remember(self, content: Hashable, row: Row) -> None:
        copies = self._copies.setdefault(content, {})
        # Taken out first, so that the newest copy is always the last.
        copies.pop(_date(row.record), None)
        copies[_date(row.record)] = row

    def _sort(self, entry: int, now: datetime) -> None:
        last_words: dict[tuple[Hashable, object], tuple[int, Row, Row]] = {}
        for position, candidate in enumerate(self._candidates):
            record, content = candidate.record, _content(candidate.record)
            row = Sourced(record, "user", now, f"{entry}.{position + 1}", None, self._override)
            copy = self._copy_of(candidate, content)
            topic = topic_of(self._inputs.catalog, (copy or row).record)
            slot = topic, vars(record).get("from_quarter") or vars(record).get("year")
            if copy:
                last_words[slot] = position, row, copy
            else:
                last_words.pop(slot, None)
                self._add(position, row, topic)
                self._remember(content, row)
        # Only an entry's last word on a topic can go back to an earlier value. Its other rows are history.
        for (topic, _), (position, row, copy) in last_words.items():
            if self._goes_back(row, copy, topic):
                self._add(position, row, topic)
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

    def _goes_back(self, row: Row, copy: Row, topic: Hashable) -> bool:
        """Whether an edit has replaced the stored copy, and storing the row again would undo that."""
        rows = [*self.stored.get(topic, ()), *(self.new[position] for position in self.added.get(topic, ()))]
        edit = next((r for r in reversed(rows) if r.origin == "user" and overlap(r.record, row.record)), None)
        if edit is None or edit.sequence <= copy.sequence:
            return False
        if copy.origin == "user" and _is_figure(row.record):
            return settle_topic(self._inputs, [*rows, row]).row is row
        return True
