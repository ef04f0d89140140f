"""The outlook beside other views: guidance and the user's estimates, and research firms' forecasts."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from warehouse.figures.figure import Figure, Interval, added, combine
from warehouse.guidance.guides import as_amount
from warehouse.guidance.settings import outlook_settings
from warehouse.money.assumptions import covering
from warehouse.money.estimates import USD
from warehouse.money.market.settings import market_scopes, market_settings
from warehouse.money.money_map import ALL, cells, switch_totals
from warehouse.money.totals import passed_on
from warehouse.outlook.figures import OutlookFigures, spread_of
from warehouse.outlook.forward import Outlook
from warehouse.outlook.mix import Place
from warehouse.outlook.series import latest_rate
from warehouse.records.entered import MarketFigure
from warehouse.records.grouping import grouped
from warehouse.records.periods import Span, quarter_label
from warehouse.settle.estimates import EstimateKey, EstimateVersion
from warehouse.settle.market import MarketStatement, subject_name
from warehouse.settle.vendors.implied import level_or_sum
from warehouse.settle.vendors.naming import Naming

_Period = tuple[str, str, Span]
"""A vendor, a metric and some fiscal quarters."""


class Comparison(NamedTuple):
    vendor: str
    metric: str
    fiscal_period: str
    quarter: str
    estimate_set: str | None
    currency: str
    guided: float | None
    guide: Figure | None
    projection: Figure | None
    estimate: Figure | None
    actual: Figure | None


class Forecast(NamedTuple):
    forecast: Figure
    ours: Figure | None


def comparisons(
    figures: OutlookFigures, estimates: dict[EstimateKey, EstimateVersion]
) -> Iterator[Comparison]:
    """For each period that is estimated, and each that is guided and still projected."""
    outlook = figures.outlook
    estimated = grouped(estimates.items(), lambda item: item[0][1:])
    guided = [
        (vendor, item.key.metric, item.key.span)
        for vendor, projector in outlook.money.projectors.items()
        for items in projector.guidance.statements.values()
        for item in items
    ]
    for period in dict.fromkeys([*estimated, *guided]):
        vendor, metric, span = period
        if not (projector := outlook.money.projectors.get(vendor)):
            continue
        settled, statements = projector.settled, projector.guidance.statements.get(metric, ())
        amounts = (as_amount(item, projector.figure) for item in statements if item.key.span == span)
        guide = next(filter(None, amounts), None)
        actual = level_or_sum(Naming(outlook.catalog, vendor), settled, metric, span)
        versions: list[EstimateVersion | None] = [version for _, version in estimated.get(period, ())]
        for version in versions or [None]:
            unit = version.figure.unit if version else guide.unit if guide else USD
            ours = _our_period(figures, period, unit)
            same = guide if guide and guide.unit == unit else None
            if version or (ours and same):
                yield Comparison(
                    vendor,
                    metric,
                    span.fiscal_label,
                    settled.quarter_label(span.last),
                    version.estimate_set if version else None,
                    unit,
                    same.value if same else None,
                    same.inputs[0] if same else None,
                    ours,
                    version.figure if version else None,
                    actual if actual and actual.unit == unit else None,
                )


def _our_period(figures: OutlookFigures, period: _Period, unit: str) -> Figure | None:
    """None unless each quarter is known, and one is projected."""
    outlook, key, span = figures.outlook, period[:2], period[2]
    calendar = outlook.money.projectors[key[0]].settled.calendar
    quarters = [calendar.to_calendar(quarter) for quarter in span.quarters]
    if not any(quarter in outlook.usd.get(key, ()) for quarter in quarters):
        return None
    parts, inputs = [], []
    for quarter in quarters:
        figure, rate = figures.line_in(key, quarter), latest_rate(outlook.rates, unit, quarter)
        if not figure or not (figure.unit == unit or (figure.unit == USD and rate)):
            return None
        parts.append(figure.interval.scaled(rate.value if rate and figure.unit != unit else 1))
        inputs += [figure, *([rate] if rate and figure.unit != unit else [])]
    if len(inputs) == 1:
        return inputs[0]
    naming = Naming(outlook.catalog, key[0])
    return combine(
        f"outlook.base.{naming.figure_id(key[1], span)}.{unit}",
        f"{naming.label(naming.noun(key[1]), span)} (projected)",
        added(parts),
        unit,
        "projected",
        "the sum of its quarters" + ("" if unit == USD else f", in {unit}"),
        inputs,
    )


class Scope:
    """Our count of one research firm's market."""

    def __init__(self, outlook: Outlook, market: str) -> None:
        catalog, self._outlook = outlook.catalog, outlook
        self._fabrics = market_scopes(catalog).switch_markets.get(market, ())
        optics = *market_settings(catalog).optics_markets, *outlook_settings(catalog).optics_markets
        self._maker = market_settings(catalog).pools["optics"].seller if market in optics else None

    def covers(self, subject: str) -> bool:
        """The whole market, or in switches a fabric or some sellers that we name."""
        if subject == "total":
            return bool(self._fabrics or self._maker)
        sellers = {vendor for (vendor, _), series in self._outlook.series.items() if series.line}
        return bool(self._fabrics) and (subject in self._fabrics or set(subject.split("+")) <= sellers)

    def _weight(self, place: Place, quarter: int, subject: str) -> float:
        if self._maker:
            links = passed_on(covering(self._outlook.money.links, quarter), place.seller, place.line)
            resold = sum(share.value for link, share in links if link.record.supplier == self._maker)
            return 1.0 if place.layer == "optics" else resold
        is_named = subject in ("total", place.fabric) or place.seller in subject.split("+")
        return float(place.layer == "switches" and place.fabric in self._fabrics and is_named)

    def usd(self, subject: str, span: Span) -> Interval | None:
        found = {quarter: self._outlook.cells_in(quarter) for quarter in span.quarters}
        if not all(found.values()):
            return None
        parts = ((quarter, *cell) for quarter, own in found.items() for cell in own.items())
        return added(usd.scaled(self._weight(place, quarter, subject)) for quarter, place, usd in parts)

    def today(self, subject: str) -> Figure | None:
        """The nearest thing to it in the default quarter, whose range says how well it is known."""
        paid = self._outlook.money.quarters[min(self._outlook.cells) - 1]
        if self._maker:
            return paid.sold.get(self._maker)
        totals = switch_totals(paid, [cell for cell in cells(paid) if cell.layer == "switches"])
        whole = self._fabrics[0] if len(self._fabrics) == 1 else ALL
        return totals.get(subject) or totals.get(whole)

    def measure(self, row: MarketFigure, span: Span) -> Interval | None:
        """In each scenario."""
        own = self.usd(row.subject, span)
        if own is None or row.measure.endswith("revenue"):
            return own
        is_share = row.measure == "share"
        base = self.usd("total", span) if is_share else self.usd(row.subject, span.base_of(row.measure))
        if not base or min(base) <= 0:
            return None
        return Interval(
            *(100 * (part / whole - (not is_share)) for part, whole in zip(own, base, strict=True))
        )


def forecasts(figures: OutlookFigures, statements: Iterable[MarketStatement]) -> Iterator[Forecast]:
    """Each current forecast that reaches into the outlook, if we count its market as it does."""
    outlook = figures.outlook
    for statement in statements:
        row, span, theirs = statement.record, statement.span, statement.figure
        is_ahead = bool(outlook.cells) and span.last >= min(outlook.cells)
        if not (row.is_forecast and statement.is_current and is_ahead and theirs.unit in (USD, "percent")):
            continue
        scope = Scope(outlook, row.market)
        if row.measure == "port_share" or not scope.covers(row.subject):
            continue
        ours = None
        if ends := scope.measure(row, span):
            what = f"{subject_name(outlook.catalog, row.subject)} {outlook.catalog.noun(row.measure)}"
            spread = spread_of(scope.today(row.subject) if theirs.unit == USD else None)
            ours = combine(
                f"outlook.beside.{theirs.figure_id}",
                f"{outlook.catalog.label(row.market)}, {what}, {row.period}: our count (projected)",
                Interval(ends.value, min(ends) * spread.low, max(ends) * spread.high),
                theirs.unit,
                "projected",
                f"the part of buyer spend that this market counts, from {quarter_label(span.first)}",
                filter(None, map(figures.grand_total, span.quarters)),
                None if spread.width else "The range is the low and the high scenario alone.",
            )
        yield Forecast(theirs, ours)
