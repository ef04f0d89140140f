"""The assumptions sheet: each share in force as three input cells, with a check on what is typed there."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from pipelines.exports.sheets import ModelSheet, SheetRow
from pipelines.exports.terms import Check, Ends, Term, absolute, least
from warehouse.money.assumptions import OPEN_END, Share, subject_of
from warehouse.money.quarters import Money
from warehouse.records.assumed import Pool, SupplyLink
from warehouse.records.periods import Span, quarter_label

_Key = tuple[str, Span]


def _key(share: Share) -> _Key:
    # An assumption that a later one covers in the middle is in force twice.
    return share.figure.figure_id, share.span


class AssumptionCells:
    def __init__(self, sheet: ModelSheet, money: Money, label: Callable[[str], str]) -> None:
        self._rows: dict[_Key, tuple[SheetRow, Ends]] = {}
        self._checks: dict[_Key, Check] = defaultdict(Check)
        self._remainders: set[_Key] = set()
        shares: list[Share] = [*money.allocations, *money.links]
        vendors = list(dict.fromkeys(subject_of(share.record)[0] for share in shares))
        for share in sorted(
            shares, key=lambda share: (vendors.index(subject_of(share.record)[0]), -share.span.last)
        ):
            row = _add_row(sheet, share, label)
            self._rows[_key(share)] = row, row.put_inputs("{}, %", share.figure.interval, limits=(0, 100))

    def __getitem__(self, share: Share) -> Ends:
        """In percent."""
        return self._rows[_key(share)][1]

    def note_check(self, shares: Iterable[Share], check: Check) -> None:
        """A check on the whole that these shares divide."""
        for share in shares:
            self._checks[_key(share)].include(check)

    def note_remainder(self, share: Share, left_pct: Term) -> None:
        """Its line takes what the others leave, so a mid that is typed for it would do nothing."""
        mid = self[share].mid
        self._remainders.add(_key(share))
        unused = least(absolute(mid - mid.value), absolute(mid - left_pct))
        self._checks[_key(share)].add("The remainder: change another line", unused)

    def add_checks(self) -> None:
        for key, (row, (low, mid, high)) in self._rows.items():
            check = self._checks[key]
            check.add("Low is above mid", low - mid)
            check.add("Mid is above high", mid - high)
            row.set("Check", check.verdict("OK: the remainder" if key in self._remainders else "OK"))


def _add_row(sheet: ModelSheet, share: Share, label: Callable[[str], str]) -> SheetRow:
    record, (first, last) = share.record, share.span
    assert not isinstance(record, Pool)
    if isinstance(record, SupplyLink):
        part, whole = f"Passed on to {label(record.supplier)}", record.line
    else:
        part, whole = label(record.line) + ("" if record.fabric else ", if missing"), record.base
    return sheet.add(
        {
            "Vendor": label(record.vendor),
            "Share": part,
            "Of": label(whole),
            "From": quarter_label(first),
            "To": "onward" if last == OPEN_END else quarter_label(last),
            "Basis": record.basis,
            "Set on": record.set_on.isoformat(),
            "Source": share.figure.source,
            "Rationale": record.rationale,
            "Figure ID": share.figure.figure_id,
        }
    )
