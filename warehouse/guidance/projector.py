"""All of one vendor's lines, each as far as guidance reaches."""

from collections.abc import Iterable, Mapping
from functools import cached_property

from warehouse.catalog import Catalog
from warehouse.figures.figure import Figure
from warehouse.guidance.guides import Guidance
from warehouse.guidance.projection import LONGEST_WAIT, AssumedShare, Projection, Subject, Walk
from warehouse.guidance.settings import OutlookSettings
from warehouse.records.periods import quarter_index
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.settled import SettledVendor


class Projector:
    """Quarters are fiscal, and figures are in the currency in which they were reported."""

    def __init__(
        self,
        catalog: Catalog,
        settings: OutlookSettings,
        settled: SettledVendor,
        fills: Iterable[AssumedShare] = (),
        filled: Mapping[tuple[str, int], Figure] | None = None,
    ) -> None:
        """`fills` are the allocations that fill in a base, and `filled` what they gave in past quarters."""
        self.settled, self._settings, self._fills = settled, settings, list(fills)
        self._naming, self._filled = Naming(catalog, settled.vendor), filled or {}
        self.guidance = Guidance(self._naming, settled)
        self._walks: dict[str, Walk] = {}

    @cached_property
    def _histories(self) -> dict[str, dict[int, Figure]]:
        found: dict[str, dict[int, Figure]] = {}
        for (metric, quarter), figure in self._filled.items():
            found.setdefault(metric, {})[quarter] = figure
        for (metric, (first, last)), figure in self.settled.levels.items():
            if first == last:
                found.setdefault(metric, {})[first] = figure
        return found

    def history(self, metric: str) -> dict[int, Figure]:
        return self._histories.get(metric, {})

    def figure(self, metric: str, quarter: int) -> Figure | None:
        """Reported, or else projected."""
        history = self.history(metric)
        if history and quarter <= max(history):
            return history.get(quarter)
        projection = self.path(metric).get(quarter)
        return projection.figure if projection else None

    def path(self, metric: str) -> dict[int, Projection]:
        return self.walk(metric).path

    def parent(self, metric: str) -> str | None:
        return self._settings.parent(self.settled.vendor, metric)

    def walk(self, metric: str) -> Walk:
        if metric not in self._walks:
            shares = [share for share in self._fills if share.line == metric]
            subject = Subject(metric, self.history(metric), self.parent(metric), shares)
            # Kept before it is run, which ends a cycle of parents.
            self._walks[metric] = walk = self._begin(subject)
            walk.run(self._quarters_after(subject))
        return self._walks[metric]

    def carry(self, subject: Subject) -> Walk:
        """For a line whose history is not the vendor's own word."""
        walk = self._begin(subject)
        walk.run(self._quarters_after(subject))
        return walk

    def _begin(self, subject: Subject) -> Walk:
        return Walk(self._naming, self.settled, self._settings, self.guidance, subject, self.figure)

    def _quarters_after(self, subject: Subject) -> range:
        reported = max((max(history) for history in self._histories.values()), default=None)
        guided = [item.key.span for items in self.guidance.statements.values() for item in items]
        last = self.settled.calendar.to_fiscal(quarter_index(self._settings.last_quarter))
        known = max(subject.history, default=None)
        if known is not None and (reported is None or reported - known <= LONGEST_WAIT):
            first = known + 1
        else:
            first = (
                min((span.first for span in guided), default=last + 1) if reported is None else reported + 1
            )
        reach = max([reported or 0, *(span.last for span in guided)])
        return range(first, (last if subject.growth else min(last, reach)) + 1)
