"""The sentence on what a quarter's totals leave out, for the command, the page and the brief."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from warehouse.figures.wording import listed

SCOPE = (
    "A platform's total holds its cards and optics, so compare sellers on switches alone. "
    "Cards that are sold apart from a platform are in no total."
)


def left_out(totals: Iterable[Mapping[str, Any]], name: Callable[[str], str]) -> str:
    """From a quarter's rows of `fabric_totals`."""
    gaps = []
    for row in totals:
        if missing := [name(slug) for slug in slugs(row["missing_vendors"])]:
            fabric = name(row["fabric"])
            effect = "is unknown" if row["mid_usd"] is None else "understates it"
            gaps.append(f"There is no {fabric} estimate for {listed(missing, 'or')}, so its total {effect}.")
    return " ".join([*gaps, SCOPE])


def slugs(joined: str) -> list[str]:
    """From a column such as `missing_vendors`."""
    return [slug for slug in joined.split(", ") if slug]
