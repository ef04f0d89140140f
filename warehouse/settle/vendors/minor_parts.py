"""A total's tag that a filer put, for a time, on a minor part of it.

It happens to balances that are filed in the notes, where no statement adds them up.
"""

from collections.abc import Iterator
from itertools import pairwise

from warehouse.records.grouping import grouped
from warehouse.records.periods import Span
from warehouse.settle.vendors.filed_copies import Copy
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settled import Break, SettledVendor

_STEP = 10
"""Times larger or smaller than the figure filed before, at which the two may not be the same thing."""


def without_minor_parts(naming: Naming, settled: SettledVendor, copies: list[Copy]) -> list[Copy]:
    """A part is left unknown, with the reason, where the catalog or a change of tag shows it to be one."""
    parts: dict[tuple[str, Span], str] = {}
    for metric, period in naming.catalog.vendors[naming.vendor].totals_since.items():
        early = (copy for copy in copies if copy.fact.metric == metric and copy.span < Span.parse(period))
        parts |= {(metric, copy.span): f"before {period} its tag was on a minor part" for copy in early}
    rest = [copy for copy in copies if (copy.fact.metric, copy.span) not in parts]
    for before, after in _steps(naming, rest):
        is_rise = after[0].fact.value > before[-1].fact.value
        run, small, large = (before, before[-1], after[0]) if is_rise else (after, after[0], before[-1])
        if small.fact.concept != large.fact.concept:
            reason = (
                f"{small.fact.concept} seems to be on a minor part, since {large.fact.concept} gives "
                f"{large.fact.value / small.fact.value:.0f} times as much for {large.span.fiscal_label}"
            )
            alike = (copy for copy in run if copy.fact.concept == small.fact.concept)
            parts |= {(copy.fact.metric, copy.span): reason for copy in alike}
    settled.withheld |= parts
    return [copy for copy in copies if (copy.fact.metric, copy.span) not in parts]


def doubtful_steps(naming: Naming, copies: list[Copy]) -> Iterator[Break]:
    """Under one tag such a step may be real, so both sides stand, with no growth rate across it."""
    for before, after in _steps(naming, copies):
        small, large = sorted((before[-1].fact.value, after[0].fact.value))
        reason = (
            f"The filed figure changes {large / small:.0f}-fold from {before[-1].span.fiscal_label}. "
            "The smaller may be only a part of the total: read the filings' notes."
        )
        yield Break(after[0].fact.metric, after[0].span.first, reason, comparable=False, from_filings=False)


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
