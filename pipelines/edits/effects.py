"""Which of a vendor's levels an entry would change, directly or through a bridge or a sum."""

from typing import NamedTuple

from warehouse.figures.figure import Figure
from warehouse.figures.wording import ranged
from warehouse.records.entered import Record, VendorFigure
from warehouse.records.provenance import Sourced
from warehouse.settle.vendors.checks import VendorChecks
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settle import settle_vendors
from warehouse.settle.vendors.settled import SettledVendor
from warehouse.stores.inputs import Inputs

_MOST_ROWS = 200
"""Beyond this nobody reads the list, and working it out would cost two builds."""
_SUMS = ("stated_rate_against_levels", "parts_against_total", "quarters_against_year")


class Effect(NamedTuple):
    what: str
    before: Figure | None
    after: Figure | None

    def __str__(self) -> str:
        return f"{self.what}: {_words(self.before)} → {_words(self.after)}"


def entry_effects(inputs: Inputs, rows: list[Sourced[Record]]) -> tuple[list[Effect], list[str]]:
    """The levels that change, and what no longer adds up, in words."""
    vendors = {row.record.vendor for row in rows if isinstance(row.record, VendorFigure)}
    if not vendors or len(rows) > _MOST_ROWS:
        return [], []
    before, after = (settle_vendors(state, only=vendors) for state in (inputs, inputs.with_rows(rows)))
    effects, conflicts = [], []
    for vendor in sorted(vendors):
        effects += _differences(inputs, before[vendor], after[vendor])
        known = set(_conflicts(inputs, before[vendor]))
        conflicts += [text for text in _conflicts(inputs, after[vendor]) if text not in known]
    return effects, conflicts


def _conflicts(inputs: Inputs, settled: SettledVendor) -> list[str]:
    checks = VendorChecks(Naming(inputs.catalog, settled.vendor), settled).all([])
    return [
        f"This does not add up: {check.detail}"
        for check in checks
        if check.name in _SUMS and not check.passed
    ]


def _differences(inputs: Inputs, before: SettledVendor, after: SettledVendor) -> list[Effect]:
    name, effects = inputs.catalog.label, []
    for metric, span in sorted(
        before.levels.keys() | after.levels.keys(), key=lambda key: (key[1].length, key[1], key[0])
    ):
        old, new = before.levels.get((metric, span)), after.levels.get((metric, span))
        if _state(old) != _state(new):
            calendar = span.shifted(after.calendar.to_calendar(0))
            is_other = span.length == 1 and calendar != span
            period = span.fiscal_label + (f" (calendar {calendar.label()})" if is_other else "")
            effects.append(Effect(f"{name(after.vendor)} {name(metric)}, {period}", old, new))
    return effects


def _state(figure: Figure | None) -> object:
    return figure and (figure.interval, figure.unit, figure.status, figure.evidence)


def _words(figure: Figure | None) -> str:
    return (
        f"{ranged(*figure.interval, figure.unit)}, {figure.status}, {figure.evidence}"
        if figure
        else "unknown"
    )
