"""What the workbook says about itself."""

from datetime import date

from warehouse.money.coverage import SCOPE
from warehouse.money.quarters import Money
from warehouse.outlook.forward import Outlook
from warehouse.records.periods import quarter_label

_MARKS = (
    "A: reported, though the split by fabric is still our estimate. "
    "E, over a column or after a figure: not reported, in the base scenario. "
    "n/a is unknown, not zero; so is a year with an n/a quarter."
)
_SOLVED = (
    "Inputs on grey come from reconciling the market with published statements: each line's move, the "
    "switches' share of a line, and the pools (other sellers and optics). They are not solved again here."
)
_SELLER = (
    "Type over anything on yellow. Reported lines run as far as guidance does, and money lines then grow "
    "by Drivers. Projected shares and checks are before the mix shifts. A past share differs from the "
    "assumed one by the reconciliation's move which, like all inputs on grey, is not solved again here."
)
CAVEATS = {
    "Buyer spend": SCOPE,
    "Reconciled by": f"What the published statements added to a line, or took from it. {_SOLVED}",
    "The remainder": "Where lines are the whole of their base, one takes what the others leave, so a changed "
    "share loses no money. The Check turns red if that falls below zero, or the lines miss their base.",
    "Tiers": "Never add direct and upstream lines: an upstream line is inside a direct seller's product.",
    "Ranges": "Low and high are bounds, not confidence intervals. Never add the highs of one base.",
    "Assumptions": "The starter shares are model-made judgements, not data. If the mids of one base pass "
    "100%, all of its shares are scaled to fit, and the Check column says so. Edits here do not reach "
    "Fabricscope.",
    "Unknown": "The words n/a, unknown and unconverted (no rate) are not zero, and are in no total.",
    "Links": "Link to the sheets before this one: their cells keep their places from one export to the next. "
    "The rows of Workings, and of the lists after this one, move.",
    "Printing": "Summary, Market, Drivers and each named seller to buyers print on a page apiece. "
    "To print another sheet, clear its print area.",
    "Figure ID": "`fabricscope explain ID` traces any figure down to its sources.",
}


def dateline(money: Money, today: date) -> str:
    if money.default_quarter is None:
        return f"Exported on {today}. There are no estimates yet."
    quarter = quarter_label(money.default_quarter)
    return f"US$ millions, by calendar year. Exported on {today}, with results to {quarter}."


def of_market(outlook: Outlook) -> list[str]:
    default = outlook.money.default_quarter
    weak = outlook.money.quarters[default].weak_bases if default else []
    provisional = [f"{quarter_label(default)} is provisional: {'; '.join(weak)}."] if default and weak else []
    limits = filter(None, (move.limit for move in outlook.limits.values()))
    return [_MARKS, *provisional, *limits, *outlook.old_guidance]


def of_summary(outlook: Outlook) -> list[str]:
    return [
        SCOPE,
        *of_market(outlook),
        "These are mid estimates, on assumed shares; Totals and Who gets paid have their ranges. Change a "
        "share or guidance on a seller's sheet, or a driver on Drivers, and they follow.",
        _SOLVED,
    ]


def of_drivers(outlook: Outlook) -> list[str]:
    rows = sorted(outlook.drivers.rows.values(), key=lambda row: row[1].label)
    return [
        "The starter's drivers are model-made judgements, not data. Their ranges and reasons:",
        *(
            f"{figure.label}{', your own' if figure.is_edited else ''}: "
            f"{figure.low:g} to {figure.high:g}. {figure.note}"
            for _, figure in rows
        ),
    ]


def of_seller(outlook: Outlook, vendor: str, metrics: list[str]) -> list[str]:
    """With the guidance behind these metrics, and whatever is weak about its latest quarter."""
    name, money = outlook.catalog.label, outlook.money
    own = [series for metric in metrics if (series := outlook.series.get((vendor, metric)))]
    guides = (
        f"{name(series.metric)} follows {guide.words}. Source: {guide.inputs[0].source}."
        for series in own
        for projection in series.projections.values()
        if (guide := projection.guide)
    )
    latest = [money.quarters[money.default_quarter]] if money.default_quarter else []
    weak = (
        f"{paid.label} is provisional: {weakness}."
        for paid in latest
        for estimate in paid.estimates
        if estimate.record.vendor == vendor and (weakness := paid.weakness(estimate))
    )
    warnings = (text for series in own for text in series.warnings)
    return [_MARKS, _SELLER, *dict.fromkeys([*weak, *guides, *warnings])]
