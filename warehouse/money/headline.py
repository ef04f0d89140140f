"""One quarter's answer in sentences that can be quoted, written from the views."""

from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from warehouse.database.query import Row
from warehouse.figures.wording import amount, inside_a_sentence, interval_text, listed
from warehouse.money.coverage import slugs
from warehouse.records.grouping import grouped

Name = Callable[[str], str]


class Answer(NamedTuple):
    """A row of `paid_quarters`, and that quarter's rows of the views that `read_answer` names."""

    quarter: Row
    totals: list[Row]
    cells: list[Row]
    switch_totals: list[Row]
    switches: list[Row]


def read_answer(rows: Callable[[str, str], list[Row]], quarter: Row) -> Answer:
    """`rows` runs a query with one parameter. Each list comes largest first."""
    views = "fabric_totals", "money_map", "switch_totals", "switch_market"
    order = "ORDER BY mid_usd DESC NULLS LAST, figure_id"
    return Answer(
        quarter, *(rows(f"FROM {view} WHERE quarter = ? {order}", quarter["quarter"]) for view in views)
    )


def places(sellers: list[Row]) -> dict[str, int]:
    """The rank of each named seller in one fabric's `switch_market`. Tied sellers share the higher one."""
    named = sorted((row for row in sellers if row["rank"]), key=lambda row: row["rank"])
    place = {row["seller"]: row["rank"] for row in named}
    pairs = list(pairwise(row for row in named if row["is_tied"]))
    gaps = [above["mid_usd"] - below["mid_usd"] for above, below in pairs]
    for position, (above, below) in enumerate(pairs):
        # A gap wider than those on both sides of it parts one tie from the next.
        if not 0 < position < len(pairs) - 1 or gaps[position] <= max(gaps[position - 1], gaps[position + 1]):
            place[below["seller"]] = place[above["seller"]]
    return place


def layers_of(answer: Answer, fabric: str, name: Name) -> str:
    """What a fabric's total holds: `switches, cards and optics`."""
    layers = {cell["layer"] for cell in answer.cells if cell["fabric"] == fabric}
    return ", ".join(inside_a_sentence(name(layer)) for layer in sorted(layers, reverse=True))


def headline(answer: Answer, name: Name) -> list[str]:
    """Who is paid what, and then the same like for like. Empty if the quarter has no buyer spend."""
    if not answer.quarter["mid_usd"]:
        return []
    return [
        _spend(answer, name),
        " ".join(filter(None, [_largest_seller(answer, name), _switches(answer, name)])),
    ]


def _rounded(row: Row) -> str:
    """To the digits that its likely range supports."""
    low, high = (
        row["mid_usd"] if row[end] is None else row[end] for end in ("likely_low_usd", "likely_high_usd")
    )
    return interval_text(row["mid_usd"], low, high, "USD", 3).value


def _percent(share_pct: float) -> str:
    return amount(share_pct, "percent", 2)


def _spend(answer: Answer, name: Name) -> str:
    whole = answer.quarter
    objects = {
        "either": f"{layers_of(answer, 'either', name)} for either fabric",
        "other": "other networking",
    }
    known = sorted((row for row in answer.totals if row["mid_usd"]), key=lambda row: row["fabric"] in objects)
    parts = [f"{_rounded(row)} on {objects.get(row['fabric']) or name(row['fabric'])}" for row in known]
    caveats = []
    if whole["likely_low_usd"] != whole["likely_high_usd"]:
        caveats.append(f"likely {amount(whole['likely_low_usd'])} to {amount(whole['likely_high_usd'])}")
    if whole["is_provisional"]:
        caveats.append("provisional")
    if missing := slugs(whole["missing_sellers"]):
        caveats.append(f"with no figure for {listed([name(seller) for seller in missing], 'or')}")
    elif any(row["missing_vendors"] for row in answer.totals):
        caveats.append("some sellers are missing")
    if any(row["is_edited"] for row in answer.totals):
        caveats.append("with your edits")
    aside = f" ({'; '.join(caveats)})" if caveats else ""
    return (
        f"In {whole['quarter']}, buyers spent an estimated {_rounded(whole)}{aside} "
        f"on the networks inside AI clusters: {listed(parts)}."
    )


def _largest_seller(answer: Answer, name: Name) -> str:
    named = grouped((cell for cell in answer.cells if not cell["is_pool"]), lambda cell: cell["seller"])
    paid = Counter({seller: sum(cell["mid_usd"] for cell in cells) for seller, cells in named.items()})
    return "".join(
        f"{name(seller)} was paid {_percent(100 * usd / answer.quarter['mid_usd'])} of it."
        for seller, usd in paid.most_common(1)
    )


def _switches(answer: Answer, name: Name) -> str:
    fabrics = [row for row in answer.switch_totals if row["fabric"] != "all" and row["mid_usd"]]
    if not fabrics:
        return ""
    shares = listed([f"{name(row['fabric'])} took {_percent(row['share_pct'])}" for row in fabrics])
    contests = [_leaders(answer, row["fabric"], name) for row in fabrics]
    return "; ".join(filter(None, [f"In scale-out switches alone, {shares}", *contests])) + "."


def _leaders(answer: Answer, fabric: str, name: Name) -> str:
    sellers = [row for row in answer.switches if row["fabric"] == fabric]
    place = places(sellers)
    if len(place) < 2:
        return ""
    first = [row for row in sellers if place.get(row["seller"]) == 1]
    names = listed([name(row["seller"]) for row in first])
    shares = listed([_percent(row["fabric_share_pct"]) for row in first])
    return f"{names} {'tied for first in' if len(first) > 1 else 'led'} {name(fabric)}, with {shares} of it"
