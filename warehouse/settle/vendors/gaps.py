"""Filling missing levels from the winners: derived first, then bridged, the narrowest first.

A level is fixed once, and only from levels fixed before it, so no chain can run in a cycle.
"""

import heapq
from collections import defaultdict
from dataclasses import replace

from warehouse.figures.figure import STATUSES, Figure, combine
from warehouse.home.cache import digest
from warehouse.settle.vendors.naming import Naming
from warehouse.settle.vendors.routes import Route, Slot, all_routes
from warehouse.settle.vendors.settled import SettledVendor, level_key

# Rounding alone widens each link, and after this many a chain says nothing worth quoting.
_LONGEST_CHAIN = 40


class GapFiller:
    def __init__(self, naming: Naming, settled: SettledVendor) -> None:
        self._naming, self._settled = naming, settled
        self._queue: list[tuple[int, float, Slot, str, int, Figure]] = []
        self._waiting: dict[Slot, list[Route]] = defaultdict(list)
        self._depth: dict[Slot, int] = defaultdict(int)
        self._offered: set[tuple[Slot, str]] = set()

    def run(self) -> None:
        for route in all_routes(self._naming, self._settled):
            self._offer(route)
        while self._queue:
            _, _, slot, formula, depth, figure = heapq.heappop(self._queue)
            if slot in self._settled.levels:
                spare = replace(figure, figure_id=f"{figure.figure_id}.{digest(formula)[:6]}")
                self._settled.spare_bridges.append((*slot, spare))
                continue
            self._settled.levels[slot], self._depth[slot] = figure, depth
            self._settled.withheld.pop(slot, None)
            for route in self._waiting.pop(slot, ()):
                self._offer(route)

    def _offer(self, route: Route) -> None:
        levels = self._settled.levels
        if missing := next((slot for slot in route.needs if slot not in levels), None):
            self._waiting[missing].append(route)
            return
        # A bridge that a real figure has replaced is kept as a loser, unless it rests on that figure.
        if route.target in levels and not (
            route.stated and not any(self._depth[slot] for slot in route.needs)
        ):
            return
        depth = 1 + max(self._depth[slot] for slot in route.needs)
        formula = route.formula.format(*(self._naming.term(*slot) for slot in route.needs))
        if depth > _LONGEST_CHAIN or (route.target, formula) in self._offered:
            return
        self._offered.add((route.target, formula))
        if figure := self._work_out(route, formula):
            spread = figure.interval.width / max(abs(figure.low), abs(figure.high), 1)
            heapq.heappush(
                self._queue, (STATUSES.index(figure.status), spread, route.target, formula, depth, figure)
            )

    def _work_out(self, route: Route, formula: str) -> Figure | None:
        inputs = [self._settled.levels[slot] for slot in route.needs]
        currencies = {figure.unit for figure in (*inputs, *route.stated)} - {"percent"}
        interval = route.compute(*(figure.interval for figure in inputs)) if len(currencies) == 1 else None
        if interval is None:
            return None
        metric, span = route.target
        if not self._naming.catalog.metrics[metric].signed:
            if interval.value < 0:
                if route.target not in self._settled.levels:
                    self._settled.withheld[route.target] = f"{formula} is negative"
                return None
            interval = interval._replace(low=max(interval.low, 0))
        label = self._naming.key_label(level_key(metric, span))
        figure_id = self._naming.figure_id(metric, span)
        return combine(
            figure_id, label, interval, inputs[0].unit, route.status, formula, (*inputs, *route.stated)
        )
