"""The sentence on what a quarter's totals leave out, for the command, the page and the brief."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from warehouse.figures.wording import listed


def left_out(totals: Iterable[Mapping[str, Any]], name: Callable[[str], str]) -> str:
    """From a quarter's rows of `fabric_totals`."""
    covered, gaps = [], []
    for row in totals:
        fabric, missing = name(row["fabric"]), [name(slug) for slug in slugs(row["missing_vendors"])]
        if missing:
            effect = "is unknown" if row["mid_usd"] is None else "understates it"
            gaps.append(f"There is no {fabric} estimate for {listed(missing, 'or')}, so its total {effect}.")
        elif row["is_complete"]:
            covered.append(fabric)
    full = [f"{listed(covered)} {'are' if len(covered) > 1 else 'is'} covered in full."] if covered else []
    scope = (
        "These totals are not market sizes or shares: take which fabric is winning from the research firms."
    )
    return " ".join([*gaps, *full, scope])


def slugs(joined: str) -> list[str]:
    """From a column such as `missing_vendors`."""
    return [slug for slug in joined.split(", ") if slug]
