"""What one crawl of one source got for one vendor, counted as it goes."""

from dataclasses import dataclass, field
from datetime import UTC, datetime

from spiders.faults import Barren, Blocked, Fault, Halted
from warehouse.stores.crawl_log import Attempt, AttemptState


@dataclass
class Tally:
    source: str
    vendor: str | None
    new: int = 0
    unchanged: int = 0
    unasked: int = 0
    notes: list[str] = field(default_factory=list)
    _faults: dict[str, Fault] = field(default_factory=dict)

    def fail(self, url: str, fault: Fault) -> None:
        self._faults[str(fault) if isinstance(fault, Halted) else f"{url}: {fault}"] = fault

    def attempt(self) -> Attempt:
        return Attempt(
            source=self.source,
            vendor=self.vendor,
            at=datetime.now(UTC),
            state=self._state(),
            new=self.new,
            unchanged=self.unchanged,
            unasked=self.unasked,
            problems=tuple(self._faults),
            notes=tuple(self.notes),
        )

    def _state(self) -> AttemptState:
        kinds = {type(fault) for fault in self._faults.values()}
        if Blocked in kinds:
            return "blocked"
        if Barren in kinds:
            return "broken"
        if not kinds:
            return "ok"
        return "incomplete" if self.new + self.unchanged > self.unasked else "failed"
