"""The outlook's numbers as figures: one for each scenario, with a range and its inputs."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from warehouse.figures.figure import Figure, Interval, added, combine
from warehouse.figures.wording import amount
from warehouse.money.estimates import USD, WHOLE
from warehouse.money.money_map import ALL, cells
from warehouse.outlook.forward import SCENARIOS, LineKey, Outlook
from warehouse.outlook.mix import Place, Shift
from warehouse.outlook.series import latest_rate
from warehouse.records.fields import DriverName
from warehouse.records.grouping import grouped
from warehouse.records.periods import Span, quarter_label

_DRIVERS: dict[Shift, tuple[DriverName, ...]] = {
    "scale_out": ("infiniband_to_ethernet", "nvidia_share_of_moved"),
    "scale_up": ("scale_up_to_ethernet",),
    "cpo": ("cpo_share_of_ports", "cpo_paid_to_switch_seller"),
}
_ROUNDING = 1e-9
"""A solver may leave an exact figure with a range of this part of it."""
CellKey = tuple[str, str, str]
"""A fabric, a layer and a seller."""


class Scenarios(NamedTuple):
    base: Figure
    low: Figure
    high: Figure

    def named(self) -> Iterator[tuple[str, Figure]]:
        return zip(SCENARIOS, self, strict=True)


def scenarios(
    place: str, label: str, usd: Interval, start: Figure | None, formula: str, inputs: Iterable[Figure | None]
) -> Scenarios:
    """The range runs from the low scenario to the high, widened by that of the estimate where it starts."""
    spread = spread_of(start)
    low, high = min(usd) * spread.low, max(usd) * spread.high
    note = f"The low scenario gives {amount(usd.low)}, and the high {amount(usd.high)}."
    if spread.width > _ROUNDING:
        note += " The range adds the uncertainty of today's estimate."
    base = combine(
        f"outlook.base.{place}",
        f"{label} (projected)",
        Interval(usd.value, low, high),
        USD,
        "projected",
        formula,
        dict.fromkeys(filter(None, inputs)),
        note,
    )

    def at(scenario: str, value: float) -> Figure:
        return replace(
            base,
            figure_id=f"outlook.{scenario}.{place}",
            label=f"{label} (projected, {scenario} scenario)",
            interval=Interval(value, low, high),
            formula=f"as the base scenario, with guidance and growth at their {scenario} ends",
            inputs=(base,),
            note=None,
        )

    return Scenarios(base, at("low", usd.low), at("high", usd.high))


def spread_of(start: Figure | None) -> Interval:
    """Its likely range, or else its bounds, as multiples of its value."""
    if start is None or start.value <= 0:
        return WHOLE
    if start.likely_low is None or start.likely_high is None:
        return start.interval.scaled(1 / start.value)
    return Interval(start.value, start.likely_low, start.likely_high).scaled(1 / start.value)


class OutlookFigures:
    def __init__(self, outlook: Outlook) -> None:
        self.outlook, self._name = outlook, outlook.catalog.label
        default = outlook.money.default_quarter
        self._anchor = None if default is None else outlook.money.quarters[default]

    @cached_property
    def _moved(self) -> dict[int, list[tuple[Figure, set[Place]]]]:
        """By quarter, what each shift moves in the base scenario, and the cells that it touches."""
        outlook, found = self.outlook, dict[int, list[tuple[Figure, set[Place]]]]()
        for quarter, (moves, *_) in outlook.moves.items():
            label, found[quarter] = quarter_label(quarter), []
            for move in (move for move in moves if move.usd):
                usd = added(outlook.unmixed[quarter][place] for place in move.pool).scaled(move.fraction)
                lines = dict.fromkeys(outlook.series[place[3:]].figure(quarter) for place in move.pool)
                figure = combine(
                    f"outlook.moved.{move.shift}.{label}",
                    f"{move.title}, {label} (projected)",
                    usd,
                    USD,
                    "projected",
                    f"{amount(100 * move.fraction, 'percent')} of {move.formula}",
                    [
                        *outlook.drivers.behind(_DRIVERS[move.shift], outlook.last_reported, quarter),
                        *filter(None, lines),
                    ],
                )
                found[quarter].append((figure, set(move.parts)))
        return found

    def _start(self, key: LineKey) -> Figure | None:
        series = self.outlook.series[key]
        return series.past[max(series.past)] if series.line else None

    @cached_property
    def lines(self) -> dict[tuple[LineKey, int], Scenarios]:
        return {
            (key, quarter): self._line(key, quarter, usd)
            for key, quarters in self.outlook.usd.items()
            for quarter, usd in quarters.items()
        }

    def _line(self, key: LineKey, quarter: int, usd: Interval) -> Scenarios:
        series, label = self.outlook.series[key], quarter_label(quarter)
        projected = series.projections[quarter].figure
        rate = latest_rate(self.outlook.rates, projected.unit, quarter)
        formula, inputs = projected.formula, list(projected.inputs)
        if rate:
            formula, inputs = "its projection ÷ the last exchange rate", [projected, rate]
        if abs(usd.value - projected.value / (rate.value if rate else 1)) > 1:
            is_upstream = series.line and series.line.tier == "upstream"
            moved = [
                figure
                for figure, places in self._moved.get(quarter, ())
                if is_upstream or any(place[3:] == key for place in places)
            ]
            formula = f"{formula if rate else 'its projection'}, with its part of what the mix moves"
            inputs = [projected, *filter(None, [rate]), *moved]
        title = f"{self._name(key[0])}: {self._name(key[1])}, {label}"
        return scenarios(f"{key[0]}.{key[1]}.{label}", title, usd, self._start(key), formula, inputs)

    def line_in(self, key: LineKey, quarter: int) -> Figure | None:
        found = self.lines.get((key, quarter))
        return found.base if found else self.outlook.series[key].past.get(quarter)

    def line_year(self, key: LineKey, year: int) -> Scenarios | None:
        if not (usd := self.outlook.line_year(key, year)):
            return None
        title = f"{self._name(key[0])}: {self._name(key[1])}, calendar {year}"
        quarters = [self.line_in(key, quarter) for quarter in range(4 * year, 4 * year + 4)]
        place = f"{key[0]}.{key[1]}.{year}"
        return scenarios(place, title, usd, self._start(key), "the sum of its quarters", quarters)

    @cached_property
    def cells(self) -> dict[int, dict[CellKey, Scenarios]]:
        starts = {cell[:3]: cell.figure for cell in cells(self._anchor)} if self._anchor else {}
        return {
            quarter: {
                key: self._cell(quarter, places, starts.get(key))
                for key, places in grouped(own, lambda p: (p.fabric, p.layer, p.seller)).items()
            }
            for quarter, own in self.outlook.cells.items()
        }

    def _cell(self, quarter: int, places: list[Place], start: Figure | None) -> Scenarios:
        outlook, (fabric, _, layer, seller, _), label = self.outlook, places[0], quarter_label(quarter)
        usd, keys = added(outlook.cells[quarter][place] for place in places), [place[3:] for place in places]
        if len(keys) == 1 and usd == outlook.usd[keys[0]].get(quarter):
            return self.lines[keys[0], quarter]
        moved = [figure for figure, touched in self._moved[quarter] if touched.intersection(places)]
        formula = "its line × this layer's last reconciled share of it"
        if not outlook.unmixed[quarter].keys() & places:
            formula = "its part of what the mix moves, by the size of its switch sales"
        elif moved:
            formula += ", with its part of what the mix moves"
        return scenarios(
            f"map.{fabric}.{layer}.{seller}.{label}",
            f"{self._name(seller)}: {self._name(fabric)} {outlook.catalog.noun(layer)}, {label}",
            usd,
            start or self._start(keys[0]),
            formula,
            [*(outlook.series[key].figure(quarter) for key in keys), *moved],
        )

    @cached_property
    def quarter_totals(self) -> dict[int, dict[str, Scenarios]]:
        return {quarter: self.totals(Span.single(quarter), "fabric") for quarter in self.outlook.cells}

    def grand_total(self, quarter: int) -> Figure | None:
        """Projected in the base scenario, or else as reconciled."""
        money = self.outlook.money
        if quarter in self.quarter_totals:
            return self.quarter_totals[quarter][ALL].base
        paid = None if money.is_provisional(quarter) else money.quarters.get(quarter)
        return paid.grand_total if paid else None

    def totals(self, span: Span, by: str) -> dict[str, Scenarios]:
        """Buyer spend by `fabric` or by `seller`, and under `all`."""
        found, position = {}, 0 if by == "fabric" else 2
        for part, usd in self.outlook.spend(span.quarters, by).items():
            inputs: list[Figure | None] = []
            for quarter in span.quarters:
                if quarter in self.cells:
                    own = self.cells[quarter].items()
                    inputs += [cell.base for key, cell in own if part in (ALL, key[position])]
                else:
                    inputs.append(self._paid(quarter, by, part))
            name = "All fabrics" if part == ALL else self._name(part)
            found[part] = scenarios(
                f"total.{part if by == 'fabric' or part == ALL else f'seller.{part}'}.{span.label()}",
                f"{name}: buyer spend, {span.label()}",
                usd,
                self._paid(self._anchor.quarter, by, part) if self._anchor else None,
                "the sum of its parts",
                inputs,
            )
        return found

    def _paid(self, quarter: int, by: str, part: str) -> Figure | None:
        paid = self.outlook.money.quarters[quarter]
        return paid.grand_total if part == ALL else (paid.totals if by == "fabric" else paid.sold).get(part)
