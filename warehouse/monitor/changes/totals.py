"""The change in each total of buyer spend, split by cause."""

from typing import NamedTuple

from warehouse.figures.wording import amount, listed
from warehouse.money.money_map import ALL
from warehouse.monitor.changes.causes import CAUSE_NAMES, Cause
from warehouse.monitor.changes.paid import Total
from warehouse.monitor.changes.states import Step
from warehouse.records.periods import quarter_label

_UNKNOWN: tuple[int | None, int | None, int | None] = None, None, None


class TotalChange(NamedTuple):
    """In whole dollars, so that the effects add up exactly. They are None unless both ends are known."""

    quarter: str
    fabric: str
    action: str
    before_low_usd: int | None
    before_usd: int | None
    before_high_usd: int | None
    after_low_usd: int | None
    after_usd: int | None
    after_high_usd: int | None
    change_usd: int | None
    new_data_usd: int | None
    restatement_usd: int | None
    user_edit_usd: int | None
    coverage_note: str | None
    figure_id: str | None
    starter_edition_usd: int | None

    @property
    def effects(self) -> dict[Cause, int | None]:
        return {cause: getattr(self, f"{cause}_usd") for cause in CAUSE_NAMES}


def signed(dollars: int, digits: int = 3) -> str:
    """An effect as a reader sees it: `+$1.20B`, `−$304M`."""
    return ("+" if dollars > 0 else "") + amount(dollars, digits=digits)


def total_changes(steps: list[Step]) -> list[TotalChange]:
    """The newest quarter first. A total that no step moved has no row."""
    if not steps:
        return []
    first, after_each = steps[0].before.paid.totals, {step.cause: step.after.paid.totals for step in steps}
    last = after_each[steps[-1].cause]
    rows = []
    for key in sorted(first | last, key=lambda key: (-key[0], key[1] == ALL, key[1])):
        old, new = first.get(key), last.get(key)
        effects = None
        if old and new:
            effects = _effects(old, [after_each.get(cause, {}).get(key) for cause in CAUSE_NAMES])
            if old.dollars == new.dollars and not any(effects):
                continue
        rows.append(_row(quarter_label(key[0]), key[1], old, new, effects))
    return rows


def _effects(start: Total, after_each: list[Total | None]) -> list[int]:
    """Where a cause has no step, or leaves the total unknown for the moment, its last value is carried on."""
    effects, reached = [], round(start.figure.value)
    for total in after_each:
        effects.append(round(total.figure.value) - reached if total else 0)
        reached += effects[-1]
    return effects


def _row(
    quarter: str, fabric: str, old: Total | None, new: Total | None, effects: list[int] | None
) -> TotalChange:
    starter_edition, new_data, restatement, user_edit = effects or (None, *_UNKNOWN)
    return TotalChange(
        quarter,
        fabric,
        "revised" if old and new else "new" if new else "withdrawn",
        *(old.dollars if old else _UNKNOWN),
        *(new.dollars if new else _UNKNOWN),
        sum(effects) if effects else None,
        new_data,
        restatement,
        user_edit,
        _coverage_note(old, new) if old and new else None,
        new.figure.figure_id if new else None,
        starter_edition,
    )


def _coverage_note(old: Total, new: Total) -> str | None:
    """A seller that was unknown before did not sell nothing, so the total's rise is not growth."""
    sides = ("now counts", new.sellers - old.sellers), ("no longer counts", old.sellers - new.sellers)
    return "; ".join(f"{verb} {listed(sorted(names))}" for verb, names in sides if names) or None
