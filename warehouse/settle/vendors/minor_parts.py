"""A total's tag that a filer put, for a time, on a minor part of it.

It happens to balances that are filed in the notes, where no statement adds them up.
"""

from collections.abc import Iterator
from itertools import pairwise

from warehouse.figures.wording import tag_words
from warehouse.records.grouping import grouped
from warehouse.records.periods import Span
from warehouse.settle.vendors.filed_copies import Copy
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settled import Break, Withheld

_STEP = 10
"""Times larger or smaller than the figure filed before, at which the two may not be the same thing."""


def without_minor_parts(naming: Naming, copies: list[Copy]) -> tuple[list[Copy], Withheld]:
    """Those that the catalog names are left out. Those that a change of tag shows fail a check too."""
    since = _totals_since(naming)
    copies = [copy for copy in copies if copy.span.first >= since.get(copy.fact.metric, 0)]
    parts: Withheld = {}
    for before, after in _steps(naming, copies):
        is_rise = after[0].fact.value > before[-1].fact.value
        run, small, large = (before, before[-1], after[0]) if is_rise else (after, after[0], before[-1])
        if small.fact.concept != large.fact.concept:
            reason = (
                f"The tag {tag_words(small.fact.concept)} seems to be on a minor part, "
                f"since {tag_words(large.fact.concept)} gives "
                f"{large.fact.value / small.fact.value:.0f} times as much for {large.span.fiscal_label}"
            )
            alike = (copy for copy in run if copy.fact.concept == small.fact.concept)
            parts |= {(copy.fact.metric, copy.span): reason for copy in alike}
    return [copy for copy in copies if (copy.fact.metric, copy.span) not in parts], parts


def minor_part_breaks(naming: Naming, copies: list[Copy]) -> Iterator[Break]:
    """Under one tag a step may be real, so both sides stand, with no growth rate across it."""
    for metric, first in _totals_since(naming).items():
        reason = "Earlier filings put the tag on a minor part, so their figures are left out."
        yield Break(metric, first, reason, comparable=True, from_filings=False)
    for before, after in _steps(naming, copies):
        small, large = sorted((before[-1].fact.value, after[0].fact.value))
        reason = (
            f"The filed figure changes {large / small:.0f}-fold from {before[-1].span.fiscal_label}. "
            "The smaller may be only a part of the total: read the filings' notes."
        )
        yield Break(after[0].fact.metric, after[0].span.first, reason, comparable=False, from_filings=False)


def _totals_since(naming: Naming) -> dict[str, int]:
    stated = naming.catalog.vendors[naming.vendor].totals_since
    return {metric: Span.parse(period).first for metric, period in stated.items()}


def _steps(naming: Naming, copies: list[Copy]) -> Iterator[tuple[list[Copy], list[Copy]]]:
    """The runs of periods on either side of each step."""
    in_notes = (copy for copy in copies if naming.catalog.metrics[copy.fact.metric].rounded_in_notes)
    for series in grouped(in_notes, lambda copy: copy.fact.metric).values():
        latest = {copy.span: copy for copy in series}
        runs: list[list[Copy]] = []
        for copy in (latest[span] for span in sorted(latest) if latest[span].fact.value > 0):
            if not runs or not 1 / _STEP < copy.fact.value / runs[-1][-1].fact.value < _STEP:
                runs.append([])
            runs[-1].append(copy)
        yield from pairwise(runs)
