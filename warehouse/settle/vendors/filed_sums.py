"""Levels that follow from filed levels alone, and so rank as filed: missing quarters, parts and totals."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from warehouse.figures.figure import added, combine
from warehouse.records.periods import Span, remainders
from warehouse.settle.vendors.filed_versions import FiledRecord
from warehouse.settle.vendors.filed_vintages import Vintage, can_subtract, on_one_footing
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.routes import combined
from warehouse.settle.vendors.settled import Key, Rank, Statement, Withheld, level_key

_DAY = timedelta(days=1)
_SLACK_DAYS = 7
_QUARTER_DAYS = range(80, 121)
_OLD_BASIS = "On the basis before a restatement: no like pair of restated periods has been filed."
_UNLIKE = "its longer and shorter periods were filed on different bases, so their difference means nothing"


@dataclass(frozen=True)
class FiledSums:
    naming: Naming
    record: FiledRecord
    withheld: Withheld

    def add_missing_quarters(self) -> None:
        """A fourth quarter, or any other that exists only inside a longer period. Like is taken from like."""
        spans: dict[str, set[Span]] = defaultdict(set)
        for key in self.record.versions:
            spans[key.metric].add(key.span)
        for metric, known in spans.items():
            missing = {
                quarter for span in known for quarter in span.quarters if Span.single(quarter) not in known
            }
            for quarter in sorted(missing):
                key = level_key(metric, Span.single(quarter))
                routes = [
                    [self.record.versions[level_key(metric, span)] for span in (whole, *rest)]
                    for whole in sorted(known)
                    if quarter in whole.quarters
                    for rest in remainders(whole, quarter, known)
                ]
                like = [terms for route in routes for terms in _like_terms(route, quarter)]
                if like:
                    terms = max(like, key=lambda terms: (_vintage(terms[0]).first_seen, -len(terms)))
                    stands = all(term is self.record.standing(term.key) for term in terms)
                    self._add(key, terms, "−", None if stands else _OLD_BASIS)
                elif routes:
                    self.withheld[metric, key.span] = _UNLIKE

    def add_parts_and_totals(self) -> None:
        quarters = sorted({key.span for key in self.record.versions if key.span.length == 1})
        for whole, parts in self.naming.catalog.identities(self.naming.vendor):
            for span in quarters:
                total = self.record.standing(level_key(whole, span))
                found = [item for part in parts if (item := self.record.standing(level_key(part, span)))]
                if self.naming.catalog.metrics[whole].parts_win:
                    self._settle_total(level_key(whole, span), found, complete=len(found) == len(parts))
                elif not total and len(found) == len(parts) and _addable(found):
                    self._add(level_key(whole, span), found, "+")
                elif total:
                    self._settle_last_part(total, parts, found)

    def _settle_last_part(self, total: Statement, parts: tuple[str, ...], found: list[Statement]) -> None:
        """The one part that is missing, or the one that gives way where the filed parts do not add up."""
        if len(found) == len(parts):
            if total.figure.interval.nearly_equals(added(item.figure.interval for item in found)):
                return
            found = [item for item in found if not self.naming.catalog.metrics[item.key.metric].gives_way]
        if len(found) == len(parts) - 1 and _addable([total, *found]):
            (part,) = set(parts) - {item.key.metric for item in found}
            key = level_key(part, total.key.span)
            if (filed := self.record.standing(key)) and not filed.made_from:
                self.record.losers[filed] = "outranked"
            self.record.versions.pop(key, None)
            self._add(key, [total, *found], "−")

    def _settle_total(self, key: Key, parts: list[Statement], *, complete: bool) -> None:
        """Filers put the total's tag on other things too, so the parts are trusted before it."""
        total = self.record.standing(key)
        if not parts or not _addable(parts):
            return
        summed = added(part.figure.interval for part in parts)
        if complete:
            filed = total.figure.interval if total else None
            if filed and filed.overlaps(summed) and filed.width <= summed.width:
                return
            if total and total.figure.low > summed.high and not _one_family(total, parts):
                return
        elif not total or total.figure.high >= summed.low:
            return
        if total:
            self.record.losers[total] = "rounder" if total.figure.interval.overlaps(summed) else "outranked"
            del self.record.versions[key]
        if complete:
            self._add(key, parts, "+")
        else:
            self.withheld[key.metric, key.span] = (
                "the figure filed as the total is smaller than one of its own parts"
            )

    def _add(self, key: Key, terms: list[Statement], sign: str, note: str | None = None) -> None:
        interval = combined(sign, (term.figure.interval for term in terms))
        formula = f" {sign} ".join(self.naming.term(term.key.metric, term.key.span) for term in terms)
        if not self.naming.catalog.metrics[key.metric].signed:
            if interval.value < 0:
                self.withheld[key.metric, key.span] = f"{formula} is negative"
                return
            interval = interval._replace(low=max(interval.low, 0))
        figure = combine(
            self.naming.figure_id(f"{key.metric}.from_filings", key.span),
            self.naming.key_label(key),
            interval,
            terms[0].figure.unit,
            "derived",
            formula,
            (term.figure for term in terms),
            note,
        )
        first = terms[0]
        dates = _dates_left(terms, key.span.first) if first.key.span != key.span else None
        start, end = dates or (first.period_start, first.period_end)
        newest = max(terms, key=lambda term: _vintage(term).first_seen)
        vintage = _vintage(first)
        if first.key.metric != key.metric:
            most_recast = max(map(_vintage, terms), key=lambda each: abs(each.recast - 1))
            vintage = most_recast._replace(line=None)
        self.withheld.pop((key.metric, key.span), None)
        statement = Statement(
            key,
            figure,
            Rank.FILED,
            newest.sourced,
            period_start=start,
            period_end=end,
            vintage=vintage,
            made_from=tuple(term.key for term in terms),
        )
        self.record.versions[key] = [statement]


def _vintage(statement: Statement) -> Vintage:
    assert statement.vintage is not None
    return statement.vintage


def _like_terms(route: list[list[Statement]], quarter: int) -> Iterator[list[Statement]]:
    """For each version of the whole, the newest version of each piece that is on its basis."""
    for whole in route[0]:
        terms = [whole]
        for versions in route[1:]:
            terms += [
                piece
                for piece in versions
                if piece.figure.unit == whole.figure.unit and can_subtract(_vintage(whole), _vintage(piece))
            ][-1:]
        if len(terms) == len(route) and _dates_left(terms, quarter):
            yield terms


def _dates_left(terms: list[Statement], quarter: int) -> tuple[date, date] | None:
    """The dates that the pieces leave of the whole. None if they do not fit, as after a new year end."""
    dated = [(t.key.span, t.period_start, t.period_end) for t in terms if t.period_start and t.period_end]
    if len(dated) < len(terms):
        return None
    (_, start, end), *pieces = dated
    for first, last in (dates for span, *dates in pieces if span.last < quarter):
        if abs((first - start).days) > _SLACK_DAYS:
            return None
        start = last + _DAY
    for first, last in (dates for span, *dates in reversed(pieces) if span.first > quarter):
        if abs((last - end).days) > _SLACK_DAYS:
            return None
        end = first - _DAY
    return (start, end) if (end - start).days + 1 in _QUARTER_DAYS else None


def _one_family(total: Statement, parts: list[Statement]) -> bool:
    """Parts from the older family of tags may cover less than a total from the newer one."""
    whole, *pieces = (item.fact.concept for item in (total, *parts) if item.fact)
    return all(piece.startswith(whole) for piece in pieces)


def _addable(terms: list[Statement]) -> bool:
    return all(
        term.figure.unit == terms[0].figure.unit and on_one_footing(_vintage(terms[0]), _vintage(term))
        for term in terms
    )
