"""What one report moved: the market and the outlook, worked out without it and with it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from warehouse.errors import InputError
from warehouse.figures.figure import Figure
from warehouse.guidance.guides import Guide
from warehouse.guidance.projection import OldGuide
from warehouse.guidance.settings import outlook_settings
from warehouse.money.estimates import Line
from warehouse.money.money_map import ALL
from warehouse.outlook.forward import LineKey, Outlook, outlook_of
from warehouse.records.assumed import Assumed, Driver
from warehouse.records.entered import ExchangeRate, Record, VendorFigure
from warehouse.records.extracted import FiledFact, MonthlyRevenue
from warehouse.records.periods import Span
from warehouse.records.provenance import Sourced
from warehouse.results.lines import IN_LINE_PCT, gap_pct
from warehouse.results.reports import Report, Timing, key_lines, reports_of
from warehouse.settle.estimates import EstimateKey, EstimateVersion, latest_estimates
from warehouse.settle.vendors.settle import settle_vendors
from warehouse.settle.vendors.settled import Statement
from warehouse.settle.vendors.winners import current_guidance
from warehouse.stores.inputs import Inputs

_YEARS_SHOWN = 2


class Shift(NamedTuple):
    """A central estimate in US dollars, without the report and with it. None is unknown."""

    vendor: str | None
    """None for buyer spend."""
    part: str
    """The vendor's line, or for buyer spend a fabric; `all` for their sum."""
    period: str
    """A calendar quarter or year."""
    before: float | None
    after: float

    @property
    def change_usd(self) -> float:
        """All of `after`, where nothing was known before."""
        return self.after - (self.before or 0)

    @property
    def change_pct(self) -> float | None:
        return gap_pct(self.after, self.before)


@dataclass(frozen=True)
class Effects:
    report: Report
    is_latest: bool
    """If so, all else is as it is today. For an earlier report it is as it was at the time."""
    before: Outlook
    after: Outlook

    @property
    def quarter(self) -> int:
        """The calendar quarter that the report covers."""
        return self.after.money.projectors[self.report.vendor].settled.calendar.to_calendar(
            self.report.quarter
        )

    @cached_property
    def money_lines(self) -> dict[LineKey, Line]:
        series = self.after.series.items()
        return {key: item.line for key, item in series if item.line and key[0] == self.report.vendor}

    @cached_property
    def market(self) -> list[Shift]:
        """The vendor's money lines and buyer spend, in the quarter reported."""
        return list(self._shifts(Span.single(self.quarter)))

    @cached_property
    def outlook(self) -> list[Shift]:
        """The same, in each of the first calendar years that lie mostly ahead."""
        first = (self.quarter + 3) // 4
        years = [Span(4 * year, 4 * year + 3) for year in range(first, first + _YEARS_SHOWN)]
        return [shift for year in years for shift in self._shifts(year)]

    def _year_guides(self, outlook: Outlook) -> dict[tuple[str, Span], Guide]:
        """The vendor's own guidance for a year, where the outlook meets it."""
        return {
            (metric, item.guide.span): item.guide
            for (vendor, metric), series in outlook.series.items()
            for item in series.projections.values()
            if vendor == self.report.vendor
            and item.guide
            and item.guide.span.length > 1
            and not item.followed
        }

    @cached_property
    def _guides_met(self) -> list[tuple[Guide, Guide]]:
        """Each year's, without the report and with it."""
        before, after = map(self._year_guides, (self.before, self.after))
        return [(before[key], after[key]) for key in sorted(before.keys() & after.keys())]

    @property
    def years_left_unchanged(self) -> list[str]:
        """The fiscal years that the outlook holds to the same total, whether or not that was said again."""
        same = (now for was, now in self._guides_met if abs(gap_pct(now.value, was.value) or 0) < IN_LINE_PCT)
        return list(dict.fromkeys(guide.span.fiscal_label for guide in same))

    @property
    def guides_overtaken(self) -> list[OldGuide]:
        """Those that the report did not renew, and that the outlook still meets."""
        own = (series for series in self.after.series.values() if series.vendor == self.report.vendor)
        return sorted({guide for series in own for guide in series.overtaken.values()})

    @property
    def years_carried(self) -> dict[str, float]:
        """The fiscal years with no new guidance that move, by so many percent, with the year before."""
        return {
            now.span.fiscal_label: 100 * (now.carried / was.carried - 1)
            for was, now in self._guides_met
            if now.carried not in (1, was.carried)
        }

    @property
    def shares_assumed(self) -> dict[str, tuple[str, float, float]]:
        """By reported line: its base, its percent of that, and the assumed percent to which it returns."""
        projector, found = self.after.money.projectors[self.report.vendor], {}
        for metric in (metric for vendor, metric in self.after.series if vendor == self.report.vendor):
            item = projector.path(metric).get(self.report.quarter + 1)
            if item and item.parent and item.assumed:
                own, whole = (projector.settled.level(m, self.report.quarter) for m in (metric, item.parent))
                if own and whole and whole.value > 0:
                    found[metric] = item.parent, 100 * own.value / whole.value, item.assumed.value
        return found

    @property
    def bases_filled(self) -> dict[str, tuple[str, float, float]]:
        """By base that the report leaves out: its parent, and its percent of that, projected and assumed."""
        sides = [side.money.projectors[self.report.vendor] for side in (self.before, self.after)]
        quarter, found = self.report.quarter, {}
        for base in dict.fromkeys(line.base for line in self.money_lines.values()):
            is_filled = quarter in sides[1].history(base) and not sides[1].settled.level(base, quarter)
            if is_filled and (parent := sides[1].parent(base)):
                pairs = [(side.figure(base, quarter), side.figure(parent, quarter)) for side in sides]
                pcts = [
                    100 * own.value / whole.value for own, whole in pairs if own and whole and whole.value
                ]
                if len(pcts) == len(sides):
                    found[base] = parent, pcts[0], pcts[1]
        return found

    @property
    def targets_followed(self) -> dict[str, str]:
        """By money line, the target that sets its growth in place of its base."""
        follows = outlook_settings(self.after.catalog).follows.get(self.report.vendor, {})
        return {
            key[1]: follows[key[1]]
            for key in self.money_lines
            if any(item.followed for item in self.after.series[key].projections.values())
        }

    @property
    def undated_guidance(self) -> list[Statement]:
        """What came with the report, and yields to dated guidance for want of a date."""
        settled = self.after.money.projectors[self.report.vendor].settled
        current = current_guidance(settled)
        return [
            item
            for item, outcome in settled.outcomes.items()
            if outcome == "guidance"
            and current[item.key].figure.published_on
            and not item.figure.published_on
            and self.report.timing(item.sourced) == "with"
        ]

    def projected(self, metric: str, span: Span) -> Figure | None:
        """What was projected for a fiscal quarter before the report, in the vendor's currency."""
        if span.length > 1:
            return None
        projection = self.before.money.projectors[self.report.vendor].path(metric).get(span.last)
        return projection.figure if projection else None

    def line_shift(self, key: LineKey, span: Span) -> Shift | None:
        before, after = (_line_usd(side, key, span) for side in (self.before, self.after))
        return None if after is None else Shift(*key, span.label(), before, after)

    def _shifts(self, span: Span) -> Iterator[Shift]:
        if own := [shift for key in self.money_lines if (shift := self.line_shift(key, span))]:
            known = [shift.before for shift in own if shift.before is not None]
            before = sum(known) if len(known) == len(own) else None
            yield Shift(self.report.vendor, ALL, span.label(), before, sum(shift.after for shift in own))
            yield from own
        # A total that lacked the vendor has not grown by its sales.
        is_new = any(
            s.before is None and self.money_lines[self.report.vendor, s.part].tier == "direct" for s in own
        )
        was = {} if is_new else self.before.spend(span.quarters, "fabric")
        for part, usd in self.after.spend(span.quarters, "fabric").items():
            yield Shift(None, part, span.label(), was[part].value if part in was else None, usd.value)


def _line_usd(outlook: Outlook, key: LineKey, span: Span) -> float | None:
    found = [outlook.line_usd(key, quarter) if key in outlook.series else None for quarter in span.quarters]
    return sum(usd.value for usd in found if usd) if all(found) else None


def report_effects(inputs: Inputs, vendor: str, fiscal_period: str) -> Effects:
    """Two solves of the market, with no ranges. `fiscal_period` is a `report` of the view `results`."""
    settled = settle_vendors(inputs, only=[vendor])[vendor]
    reports = reports_of(inputs.catalog, settled, key_lines(inputs, vendor))
    if not (report := next((item for item in reports if item.fiscal_period == fiscal_period), None)):
        raise InputError(f"No results of {inputs.catalog.label(vendor)} are held for {fiscal_period}.")
    is_latest = report is reports[-1]

    def state(times: Collection[Timing]) -> Outlook:
        def is_kept(row: Sourced[Record]) -> bool:
            record = row.record
            if isinstance(record, VendorFigure | FiledFact | MonthlyRevenue) and record.vendor == vendor:
                return report.timing(row) in times
            is_timeless = isinstance(record, Assumed | Driver | ExchangeRate)
            return is_latest or is_timeless or row.was_public(report.closes, presume=True)

        return outlook_of(replace(inputs, history=tuple(filter(is_kept, inputs.history))))

    return Effects(report, is_latest, state({"before"}), state({"before", "with"}))


def estimates_for(inputs: Inputs, report: Report) -> dict[EstimateKey, EstimateVersion]:
    """The vendor's, as each set stood on the day of the results. One first made later is taken as it is."""
    found = latest_estimates(inputs) | latest_estimates(inputs, made_by=report.day)
    return {key: version for key, version in found.items() if key.vendor == report.vendor}
