"""Checks on one vendor's figures. The pass rules are in the catalog's `checks.toml`."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import median

from warehouse.database.tables import Check
from warehouse.figures.figure import Figure, Interval, added, walk
from warehouse.figures.wording import amount, listed
from warehouse.records.extracted import ListedReport
from warehouse.records.grouping import grouped
from warehouse.records.periods import Span
from warehouse.settle.vendors.implied import implied_rate
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settled import Key, Rank, SettledVendor, Statement, level_key

_UNIT_JUMP = 50
_NEIGHBOURS = 4


def _text(interval: Interval, unit: str) -> str:
    return amount(interval.value, unit, 5 if unit.isupper() else 4)


def _stands(figure: Figure) -> str:
    return f"{figure.label} is {_text(figure.interval, figure.unit)}"


def _rests_on(figures: list[Figure], other: Figure) -> bool:
    """A figure that was worked out from another cannot test it."""
    leaves = {leaf.figure_id for leaf in walk([other]) if not leaf.inputs}
    return any(
        leaves <= {leaf.figure_id for leaf in walk([figure])}
        for figure in figures
        if figure.status != "reported"
    )


class VendorChecks:
    def __init__(self, naming: Naming, settled: SettledVendor) -> None:
        self._naming, self._settled = naming, settled
        self._series: dict[str, dict[int, Figure]] = defaultdict(dict)
        for (metric, span), figure in sorted(settled.levels.items()):
            if span.length == 1:
                self._series[metric][span.first] = figure

    def sums(self) -> Iterator[Check]:
        """Whether its figures add up."""
        yield from self._parts_against_totals()
        yield from self._quarters_against_years()
        yield from self._stated_against_levels()

    def all(self, reports: list[ListedReport]) -> Iterator[Check]:
        yield from self.sums()
        yield from self._sources_agree()
        yield from self._plausible_levels()
        yield from self._gaps()
        yield from self._reports_in_company_facts(reports)

    def _check(
        self, name: str, what: str, span: Span, passed: bool, detail: str, figure: Figure | None
    ) -> Check:
        subject = f"{self._settled.vendor} {what} {span.fiscal_label}"
        return Check(name, subject, self._settled.quarter_label(span.last), passed, detail, figure=figure)

    def _sum_check(
        self, name: str, what: str, span: Span, total: Figure, parts: list[Figure], of: str
    ) -> Check:
        summed = added(part.interval for part in parts)
        detail = f"{_stands(total)}; {of} add up to {_text(summed, total.unit)}."
        return self._check(name, what, span, total.interval.nearly_equals(summed), detail, total)

    def _parts_against_totals(self) -> Iterator[Check]:
        settled = self._settled
        set_aside = {
            item.key: item.figure
            for item, outcome in settled.outcomes.items()
            if outcome == "outranked" and item.rank == Rank.FILED and not item.made_from
        }
        for whole, lines in self._naming.catalog.identities(settled.vendor):
            what = f"{whole} = {' + '.join(lines)}"
            names = listed([self._naming.noun(line) for line in lines])
            for quarter, total in self._series[whole].items():
                span = Span.single(quarter)
                if total.evidence == "filed":
                    total = set_aside.get(level_key(whole, span), total)
                parts = [
                    part
                    for line in lines
                    if (part := settled.level(line, quarter)) and part.unit == total.unit
                ]
                if not parts or _rests_on(parts, total) or all(_rests_on([total], part) for part in parts):
                    continue
                if not all(settled.on_one_footing(whole, line, quarter) for line in lines):
                    continue
                if len(parts) == len(lines):
                    yield self._sum_check("parts_against_total", what, span, total, parts, names)
                elif sum(part.low for part in parts) > total.high:
                    yield self._sum_check(
                        "parts_against_total", what, span, total, parts, "its known parts alone"
                    )

    def _quarters_against_years(self) -> Iterator[Check]:
        for (metric, span), year in sorted(self._settled.levels.items()):
            quarters = [self._series[metric].get(quarter) for quarter in span.quarters]
            parts = [part for part in quarters if part and part.unit == year.unit]
            if span.length == 4 == len(parts) and not _rests_on([year], parts[0]):
                yield self._sum_check("quarters_against_year", metric, span, year, parts, "its quarters")

    def _stated_against_levels(self) -> Iterator[Check]:
        for key, statement in self._settled.winners.items():
            if key.measure in ("level", "run_rate"):
                continue
            stated, implied = statement.figure, implied_rate(self._naming, self._settled, key)
            if implied and implied.unit == stated.unit and not _rests_on([implied], stated):
                given = _text(implied.interval, stated.unit)
                detail = f"{stated.label} was stated as {stated.words}; the levels give {given}."
                passed = implied.interval.overlaps(stated.interval)
                yield self._check("stated_rate_against_levels", _what(key), key.span, passed, detail, stated)

    def _sources_agree(self) -> Iterator[Check]:
        actuals = (item for item, outcome in self._settled.outcomes.items() if outcome != "guidance")
        for key, group in grouped(actuals, lambda item: item.key).items():
            if len(group) == 1 or all(item.rank == Rank.FILED for item in group):
                continue
            winner = next((item for item in group if self._settled.outcomes[item] == "won"), None)
            if winner is None:
                continue
            filed = [item.figure for item in group if item.rank == Rank.FILED]
            others = [item for item in group if item is not winner and item.figure.unit == winner.figure.unit]
            differing = sorted(
                (
                    item.figure
                    for item in others
                    if not item.figure.interval.overlaps(winner.figure.interval)
                    and not _restated(item, winner, filed)
                ),
                key=lambda figure: figure.figure_id,
            )
            if winner.rank == Rank.OVERRIDE:
                yield self._override_check(winner, others)
            against = "; ".join(
                f"{figure.source} says {figure.words or _text(figure.interval, figure.unit)}"
                for figure in differing[:3]
            )
            stands = f"{_stands(winner.figure)} ({winner.figure.source})"
            detail = (
                f"{stands}, but {against}." if differing else f"{stands}, and no other source disputes it."
            )
            yield self._check("sources_agree", _what(key), key.span, not differing, detail, winner.figure)

    def _override_check(self, override: Statement, others: list[Statement]) -> Check:
        beaten = [
            item for item in others if item.rank == Rank.FILED and self._settled.outcomes[item] == "outranked"
        ]
        caught_up = any(item.figure.interval.overlaps(override.figure.interval) for item in beaten)
        ledger_id, key = override.sourced.ledger_id, override.key
        detail = f"{override.figure.label} is overridden by ledger row {ledger_id}: {override.figure.note}"
        if caught_up:
            detail = f"{override.figure.label}: the filing now agrees. Undo ledger row {ledger_id}."
        return self._check("override_needed", _what(key), key.span, not caught_up, detail, override.figure)

    def _plausible_levels(self) -> Iterator[Check]:
        """One row for each doubtful quarter, or one for the whole series where there is none."""
        for metric, series in self._series.items():
            doubts = {"unit_jump": dict(_jumps(series))} if len(series) > 1 else {}
            if series and not self._naming.catalog.metrics[metric].signed:
                doubts["not_negative"] = {
                    quarter: "below zero" for quarter, item in series.items() if item.value < 0
                }
            for name, found in doubts.items():
                for quarter, doubt in found.items():
                    figure = series[quarter]
                    detail = f"{_stands(figure)}, {doubt}."
                    yield self._check(name, metric, Span.single(quarter), False, detail, figure)
                if not found:
                    subject = f"{self._settled.vendor} {metric}"
                    yield Check(name, subject, None, True, f"All {len(series)} quarters pass.")

    def _gaps(self) -> Iterator[Check]:
        for (metric, span), reason in sorted(self._settled.withheld.items()):
            detail = f"{self._naming.key_label(level_key(metric, span))} is left unknown: {reason}."
            yield self._check("level_withheld", metric, span, False, detail, None)
        for whole, lines in self._naming.catalog.identities(self._settled.vendor):
            known = {quarter for line in lines for quarter in self._series[line]}
            if self._naming.catalog.metrics[whole].parts_win and known:
                yield self._total_known(whole, lines, known)

    def _total_known(self, whole: str, lines: tuple[str, ...], known: set[int]) -> Check:
        partial = sorted(known - set(self._series[whole]))
        name, subject = self._naming.catalog.label(self._settled.vendor), f"{self._settled.vendor} {whole}"
        if not partial:
            return Check(
                "total_known", subject, None, True, f"{name} gives the total wherever it gives a part."
            )
        given = listed([self._naming.noun(line) for line in lines if partial[-1] in self._series[line]])
        detail = (
            f"{name} gives only {given} in {len(partial)} quarters, "
            f"last in {Span.single(partial[-1]).fiscal_label}. A part alone is not the total, "
            f"so {self._naming.noun(whole)} and its coverage are unknown there."
        )
        return Check("total_known", subject, self._settled.quarter_label(partial[-1]), False, detail)

    def _reports_in_company_facts(self, reports: list[ListedReport]) -> Iterator[Check]:
        # An amendment often has no financial statements, and so nothing for the company facts to hold.
        for report in (report for report in reports if not report.form.endswith("/A")):
            has = "include" if report.in_company_facts else "lack"
            detail = f"The stored company facts {has} the {report.form} filed on {report.filed_on}."
            quarter = self._settled.quarter_label(self._settled.calendar.quarter_ending(report.report_date))
            subject = f"{report.vendor} {report.accession}"
            yield Check("filing_in_company_facts", subject, quarter, report.in_company_facts, detail)


def _what(key: Key) -> str:
    return " ".join(filter(None, (key.metric, None if key.measure == "level" else key.measure, key.of)))


def _restated(loser: Statement, winner: Statement, filed: list[Figure]) -> bool:
    """Whether the loser is what the issuer itself said before it changed its figure."""
    if winner.rank == Rank.FILED:
        return any(loser.figure.interval.overlaps(figure.interval) for figure in filed)
    own_words = loser.figure.evidence == winner.figure.evidence == "primary"
    return own_words and loser.sourced.public_from < winner.sourced.public_from


def _jumps(series: dict[int, Figure]) -> Iterator[tuple[int, str]]:
    quarters = [quarter for quarter, figure in series.items() if figure.value > 0]
    for position, quarter in enumerate(quarters):
        figure = series[quarter]
        around = quarters[max(0, position - _NEIGHBOURS // 2) : position + _NEIGHBOURS // 2 + 1]
        values = [
            series[other].value for other in around if other != quarter and series[other].unit == figure.unit
        ]
        if values and all(max(figure.value / value, value / figure.value) >= _UNIT_JUMP for value in values):
            yield quarter, f"against about {amount(median(values), figure.unit)} in the quarters around it"
