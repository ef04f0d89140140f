"""The quarter and the new guidance, each against all that was expected of it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from pipelines.brief.document import Note, Section, Text, paragraph, section
from pipelines.brief.reader import BriefReader, figure_note
from pipelines.brief.results.grid import Cells, grid
from warehouse.database.query import Row
from warehouse.figures.figure import Figure
from warehouse.figures.prose import day_words, figure_words, percent_words, round_words, signed_percent
from warehouse.figures.wording import amount, in_words, listed, short_words, tidied
from warehouse.records.periods import Span
from warehouse.results.effects import Effects
from warehouse.results.lines import gap_pct, verdict_of
from warehouse.settle.estimates import EstimateKey, EstimateVersion

_GROWTH = "On the year"
_OURS = "Our projection"
_GAPS = "In brackets: how far {} lies above or below each."


@dataclass
class Expected:
    reader: BriefReader
    effects: Effects
    estimates: dict[EstimateKey, EstimateVersion]

    def the_quarter(self, lines: list[Row]) -> Section:
        report = self.effects.report
        title = f"The quarter to {day_words(report.end)} {report.end.year}"
        table = grid([self._line(row) for row in lines], last=[_GROWTH])
        worked = [self.reader.noun(row["metric"]) for row in lines if row["status"] == "bridged"]
        remarks = paragraph(
            f"Reported on {day_words(report.day)}." if report.published_on == str(report.day) else None,
            _GAPS.format("the result") if set(table.headings) - {"Line", "Result", _GROWTH} else None,
            f"We work out {listed(list(dict.fromkeys(worked)))} from stated rates." if worked else None,
            self._long_quarter(),
            *self._late_estimates(lines),
        )
        return section(title, table, remarks)

    def _line(self, row: Row) -> Cells:
        reader, actual = self.reader, self.reader.figure(row["figure_id"])
        year = "" if row["fiscal_period"] == row["report"] else f", {row['fiscal_period']}"
        cells: Cells = {
            "Line": reader.name(row["metric"]) + year,
            "Result": reader.cite(actual, in_words(actual)),
        }
        if row["guide_id"]:
            cells["Guidance"] = self._guided(row, actual)
        for name, figure, note in self._expectations(row, actual.unit):
            cells[name] = f"{_rounded(figure)} ({_gap(actual, figure.value)})", note
        if row["growth_id"]:
            growth = reader.figure(row["growth_id"])
            cells[_GROWTH] = reader.cite(growth, _growth_words(growth, actual))
        return cells

    def _guided(self, row: Row, actual: Figure) -> Text:
        guide = self.reader.figure(row["guide_id"])
        if row["guided"] is None:
            kind = self.reader.rows("FROM vendor_guidance WHERE figure_id = ?", row["guide_id"])[0]
            return f"{short_words(guide)}{self._measure(kind)}", _guidance_note(guide)
        words = short_words(guide) if guide.unit == actual.unit else amount(row["guided"], actual.unit)
        gap = _gap(actual, row["guided"])
        if row["verdict"] == "in_line" and gap != "in line":
            gap = "within"
        return f"{words} ({gap})", _guidance_note(guide)

    def _measure(self, row: Row) -> str:
        if row["of"]:
            return f", share of {self.reader.noun(row['of'])}"
        return "" if row["measure"] == "level" else f", {self.reader.noun(row['measure'])}"

    def _expectations(self, row: Row, currency: str) -> Iterator[tuple[str, Figure, Note]]:
        span = Span.parse(row["fiscal_period"])
        if (ours := self.effects.projected(row["metric"], span)) and ours.unit == currency:
            # The warehouse holds no projection that a report has overtaken, so there is nothing to link to.
            yield (
                _OURS,
                ours,
                Note(f"Our projection before the report: {figure_words(ours)}, from {ours.formula}."),
            )
        for key, version in self.estimates.items():
            if (key.metric, key.span, version.figure.unit) == (row["metric"], span, currency):
                yield f"Estimate: {key.estimate_set}", version.figure, figure_note(version.figure)

    def _long_quarter(self) -> str | None:
        report = self.effects.report
        sql = "SELECT weeks FROM fiscal_calendar WHERE vendor = ? AND fiscal_period = ? AND is_long_quarter"
        row = self.reader.first(sql, report.vendor, report.fiscal_period)
        return f"The quarter had {row['weeks']} weeks, which flatters its growth." if row else None

    def _late_estimates(self, rows: list[Row]) -> Iterator[str]:
        shown = {(row["metric"], Span.parse(row["fiscal_period"])) for row in rows}
        late = {
            key.estimate_set: version.made_on
            for key, version in self.estimates.items()
            if (key.metric, key.span) in shown and version.made_on > self.effects.report.day
        }
        for name, made_on in late.items():
            yield f"The estimates of the set {name} are dated {made_on}, after the results."

    def the_guidance(self, rows: list[Row]) -> Section:
        undated = paragraph(*self._undated())
        if not rows:
            return section(
                "Guidance", undated or paragraph("We hold no guidance that came with this report.")
            )
        table = grid([self._guide(row) for row in rows], last=[_GROWTH])
        has_gaps = set(table.headings) - {"Line", "Now", "Before", "Change", _GROWTH}
        remarks = paragraph(
            _GAPS.format("the new guidance") if has_gaps else None, *self._late_estimates(rows)
        )
        return section("Guidance", table, remarks, undated)

    def _undated(self) -> Iterator[str]:
        """A raise or a cut that is not counted must not pass for none."""
        for item in self.effects.undated_guidance:
            yield f"Undated, so the earlier guidance stands: {item.figure.label}, {short_words(item.figure)}."

    def _guide(self, row: Row) -> Cells:
        reader = self.reader
        what = reader.noun(row["metric"]) + self._measure(row)
        cells: Cells = {"Line": f"{row['fiscal_period']} {what}", "Now": reader.cite(row)}
        if row["before_id"]:
            cells["Before"] = row["words_before"], _guidance_note(reader.figure(row["before_id"]))
            is_sized = row["change_pct"] is not None and row["move"] != "kept"
            cells["Change"] = tidied(row["move"]) + (
                f" {percent_words(row['change_pct'])}" if is_sized else ""
            )
        for name, figure, note in self._expectations(row, row["currency"]):
            if (gap := gap_pct(row["guided"], figure.value)) is not None:
                cells[name] = f"{_rounded(figure)} ({signed_percent(gap)})", note
        if row["growth_yoy_pct"] is not None:
            cells[_GROWTH] = signed_percent(row["growth_yoy_pct"])
        return cells


def _growth_words(growth: Figure, actual: Figure) -> str:
    if not growth.hedged:
        return signed_percent(growth.value)
    if len(growth.inputs) == 1:
        return figure_words(growth.inputs[0])
    is_floor = actual.hedged and actual.value == actual.low
    return f"{'over' if is_floor else 'about'} {signed_percent(growth.value)}"


def _guidance_note(figure: Figure) -> Note:
    return figure_note(replace(figure, label=f"{figure.label} (guidance)"))


def _rounded(figure: Figure) -> str:
    return (
        amount(figure.value, figure.unit)
        if figure.status == "projected"
        else short_words(figure) or round_words(figure)
    )


def _gap(actual: Figure, expected: float) -> str:
    gap, verdict = gap_pct(actual.value, expected), verdict_of(actual, expected)
    if gap is None or verdict == "unclear":
        return "unclear"
    return "in line" if verdict == "in_line" else signed_percent(gap)
