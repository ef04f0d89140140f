"""Everything that a build reads. The warehouse is a pure function of this."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple, TypeVar, cast

from warehouse.catalog import Catalog
from warehouse.home.cache import Cache
from warehouse.records.entered import Record
from warehouse.records.grouping import grouped
from warehouse.records.provenance import Sourced
from warehouse.starter.editions import Edition
from warehouse.stores.archive import Document
from warehouse.stores.as_of import happened_by, rows_as_of

R = TypeVar("R", bound=Record)
A = TypeVar("A")
T = TypeVar("T")


class Notice(NamedTuple):
    """Something that a reader could not use, for `source_health`."""

    source: str
    vendor: str | None
    detail: str
    is_fault: bool = True
    """False for a fact of life, such as a filer that reports once a year."""


@dataclass(frozen=True)
class Inputs:
    catalog: Catalog
    today: date
    history: tuple[Sourced[Record], ...]
    """Every record from the starter data, the archive and the ledger, retracted ones included."""
    documents: tuple[Document, ...] = ()
    notices: tuple[Notice, ...] = ()
    refreshes: tuple[datetime, ...] = ()
    """When each refresh began, oldest first."""
    briefs: tuple[datetime, ...] = ()
    """When each brief before today's was written, oldest first. Changes run from the last."""
    editions: tuple[Edition, ...] = ()
    """The earlier editions of the starter data, oldest first."""
    upgraded_at: datetime | None = None
    """When the home left format 1, in which briefs were not logged."""
    cache: Cache = field(default_factory=Cache, compare=False)

    @cached_property
    def _in_force(self) -> dict[type[Record], list[Sourced[Record]]]:
        standing = [row for row in self.history if row.retracted_at is None]
        return grouped(standing, attrgetter("record.__class__"))

    def of(self, model: type[R]) -> list[Sourced[R]]:
        """The rows of one kind that are in force."""
        return cast(list[Sourced[R]], self._in_force.get(model, []))

    @cached_property
    def _worked_out(self) -> dict[Hashable, object]:
        return {}

    def once(self, function: Callable[["Inputs", A], T], argument: A) -> T:
        """`function(self, argument)`, worked out once for these inputs. Never alter the result."""
        if (function, argument) not in self._worked_out:
            self._worked_out[function, argument] = function(self, argument)
        return cast(T, self._worked_out[function, argument])

    def published_by(self, day: date) -> "Inputs":
        """What was public by the end of that day, the edits made by then, and the starter assumptions."""
        return replace(
            self,
            today=day,
            history=tuple(rows_as_of(self.history, day)),
            documents=tuple(item for item in self.documents if happened_by(item.fetched_at, day)),
            refreshes=tuple(start for start in self.refreshes if happened_by(start, day)),
            briefs=tuple(at for at in self.briefs if at.astimezone().date() < day),
            editions=(),
        )

    def with_rows(self, rows: list[Sourced[Record]]) -> "Inputs":
        """As if these were stored too, for a preview."""
        return replace(self, history=(*self.history, *rows))
