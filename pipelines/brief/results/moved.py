"""What a report moved in the market and in the outlook."""

from collections.abc import Iterator

from pipelines.brief.document import BriefTable, Note, Section, Text, paragraph, phrase, section
from pipelines.brief.provisional import WeakLine, provisional_parts
from pipelines.brief.reader import BriefReader
from pipelines.brief.results.grid import Cells, grid
from warehouse.figures.prose import SLIGHT_PCT, percent_words, signed_percent
from warehouse.figures.wording import amount, listed
from warehouse.money.money_map import ALL
from warehouse.records.grouping import grouped
from warehouse.results.effects import Effects, Shift

_FABRICS = ("infiniband", "ethernet", "nvlink")
_FIGURES = """
WITH held(vendor, part, period, figure_id) AS (
    SELECT vendor, line, quarter, figure_id FROM who_gets_paid
    UNION ALL SELECT vendor, metric, year::VARCHAR, figure_id FROM outlook_years WHERE scenario = 'base'
    UNION ALL SELECT NULL, 'all', quarter, figure_id FROM paid_quarters
    UNION ALL SELECT NULL, fabric, quarter, figure_id FROM fabric_totals
    UNION ALL SELECT NULL, part, period, figure_id FROM outlook_totals WHERE scenario = 'base'
)
SELECT figure_id FROM held JOIN figures USING (figure_id)
WHERE vendor IS NOT DISTINCT FROM ? AND part = ? AND period = ? AND abs(value - ?) < 1e-4 * value
"""


def outlook_sentence(reader: BriefReader, effects: Effects) -> Text | None:
    """On the first year that moved, or else on the first."""
    own = _sales(effects.outlook)
    if not (shift := next(filter(_has_moved, own), own[0] if own else None)):
        return None
    sentence = _of_sales(reader, effects, "Our {} outlook for its AI network sales {}", shift)
    if old := [f"{year.fiscal_label} {reader.noun(metric)}" for metric, year in effects.guides_overtaken]:
        return phrase("{}, but rests on {} guidance from before this report.", sentence, listed(old))
    return phrase("{}.", sentence)


def what_it_moved(reader: BriefReader, effects: Effects) -> Section:
    market = [
        *(
            _of_sales(reader, effects, "Our estimate of its AI network sales in calendar {} {}.", s)
            for s in _sales(effects.market)
        ),
        *_filled(reader, effects),
        *_spend(reader, effects.market),
        *_provisional(reader, effects),
    ]
    ahead = _sales(effects.outlook)
    outlook = [
        *(_of_sales(reader, effects, "Our {} outlook for its AI network sales {}.", s) for s in ahead[:1]),
        *(_of_sales(reader, effects, "That for {} {}.", s) for s in ahead[1:]),
        *_reasons(reader, effects),
        *_spend(reader, [shift for shift in effects.outlook if shift.period == effects.outlook[0].period]),
    ]
    others = "as it is today" if effects.is_latest else f"as it was on {effects.report.closes}"
    return section(
        "What it moved",
        paragraph(*market, lead="The market.") if any(market) else None,
        paragraph(*outlook, lead="The outlook.") if outlook else None,
        _table(reader, effects),
        paragraph(f"In brackets: the change that this report makes, with all else {others}."),
    )


def _of_sales(reader: BriefReader, effects: Effects, template: str, total: Shift) -> Text:
    lines = [s for s in (*effects.market, *effects.outlook) if s.vendor and s.period == total.period]
    notes = tuple(note for shift in lines for note in _notes(reader, shift))
    return phrase(template, total.period, _move(reader, total) + notes)


def _filled(reader: BriefReader, effects: Effects) -> Iterator[Text]:
    """The part of a move that is our assumption, and not the company's news."""
    for base, (parent, projected, assumed) in effects.bases_filled.items():
        if abs(projected - assumed) >= assumed * SLIGHT_PCT / 100:
            yield (
                f"It did not give its {reader.noun(base)}, so we assume {amount(assumed, 'percent')} of "
                f"{reader.noun(parent)}, where we had projected {amount(projected, 'percent')}; "
                "that step is in this move and in the read-across.",
            )


def _provisional(reader: BriefReader, effects: Effects) -> Iterator[Text]:
    """Of buyer spend and the vendor's own lines, on what was known with the report."""
    money, vendor = effects.after.money, effects.report.vendor
    if not effects.market:
        return
    if not (paid := money.quarters.get(effects.quarter)):
        bases = listed(list(dict.fromkeys(reader.noun(line.base) for line in effects.money_lines.values())))
        yield (f"These are our projections: it did not give its {bases}.",)
        return
    # Until a seller reports the quarter, it has no sellers' lines at all.
    has_sellers = any(item.record.tier == "direct" for item in paid.starts)
    if not has_sellers and any(not shift.vendor for shift in effects.market):
        yield (f"Buyer spend is our projection: no seller has reported {paid.label}.",)
    told = [item for item in paid.starts if item.record.tier == "direct" or item.record.vendor == vendor]
    told.sort(key=lambda item: -item.start.value * bool(item.per_usd))
    weak = [(item, words) for item in told if (words := paid.weakness(item))]
    reasons = dict.fromkeys([*(paid.weak_bases if has_sellers else []), *(words for _, words in weak)])
    lines = [WeakLine(item.record.vendor, item.is_late) for item, _ in weak]
    yield provisional_parts(reader, lines, paid.missing_sellers if has_sellers else [], "; ".join(reasons))


def _reasons(reader: BriefReader, effects: Effects) -> Iterator[Text]:
    """Why a year moves with no guidance of its own, moves against the news, or ignores it."""
    for period, pct in effects.years_carried.items():
        verb, size = "raise" if pct > 0 else "cut", percent_words(pct)
        yield (f"It did not update {period}, so we {verb} that year's guidance by the same {size}.",)
    moved = filter(_has_moved, _sales([*effects.market, *effects.outlook]))
    old = (guide.year.fiscal_label for guide in effects.guides_overtaken)
    standing = sorted({*effects.years_left_unchanged, *old})
    if len({shift.after > (shift.before or 0) for shift in moved}) > 1 and standing:
        yield (
            f"The periods move apart because guidance for {listed(standing)} stands: "
            "a higher start leaves a lower finish to grow from, and the reverse.",
        )
    for line, (base, now, assumed) in effects.shares_assumed.items():
        if abs(now - assumed) >= assumed * SLIGHT_PCT / 100:
            yield (
                f"Its {reader.noun(line)} was {amount(now, 'percent')} of {reader.noun(base)}, which we take "
                f"back to our assumed {amount(assumed, 'percent')} within a year.",
            )
    for line, target in effects.targets_followed.items():
        yield (f"Its {reader.noun(line)} follows its target for {reader.noun(target)}, not its total sales.",)


def _sales(shifts: list[Shift]) -> list[Shift]:
    return [shift for shift in shifts if shift.vendor and shift.part == ALL]


def _has_moved(shift: Shift) -> bool:
    return abs(shift.change_pct or 0) >= SLIGHT_PCT


def _spend(reader: BriefReader, shifts: list[Shift]) -> list[Text]:
    """The whole, and the fabric that moved by the most dollars."""
    shifts = [shift for shift in shifts if not shift.vendor]
    moved = [shift for shift in shifts if shift.part in _FABRICS and _has_moved(shift)]
    most = sorted(moved, key=lambda shift: -abs(shift.change_usd))[:1]
    return [
        *(phrase("Buyer spend in {} {}.", s.period, _move(reader, s)) for s in shifts if s.part == ALL),
        *(phrase("Spend on {} {}.", reader.name(s.part), _move(reader, s)) for s in most),
    ]


def _move(reader: BriefReader, shift: Shift) -> Text:
    after: Text = (amount(shift.after), *_notes(reader, shift))
    if (pct := shift.change_pct) is None:
        return phrase("is {}, and was unknown before", after)
    if not _has_moved(shift):
        return phrase("is little changed, at {}", after)
    verb = "rises" if pct > 0 else "falls"
    return phrase("{} {}, to {} from {}", verb, percent_words(pct), after, amount(shift.before))


def _notes(reader: BriefReader, shift: Shift) -> list[Note]:
    """The warehouse's own figure, with its range and sources, unless something later has moved it."""
    if row := reader.first(_FIGURES, shift.vendor, shift.part, shift.period, shift.after):
        return [reader.note(row)]
    return []


def _table(reader: BriefReader, effects: Effects) -> BriefTable | None:
    lines = [shift for shift in (*effects.market, *effects.outlook) if shift.vendor and shift.part != ALL]
    rows: list[Cells] = [
        {"Our estimate": reader.name(part)} | {shift.period: _cell(reader, shift) for shift in own}
        for part, own in grouped(lines, lambda shift: shift.part).items()
    ]
    return grid(rows) if rows else None


def _cell(reader: BriefReader, shift: Shift) -> Text:
    pct = shift.change_pct
    change = "new" if pct is None else signed_percent(pct) if _has_moved(shift) else "flat"
    return f"{amount(shift.after)} ({change})", *_notes(reader, shift)
