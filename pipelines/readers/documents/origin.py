"""What is known of a document beside its bytes."""

from typing import NamedTuple

from warehouse.records.periods import Span


class Origin(NamedTuple):
    name: str
    url: str | None = None
    is_feed: bool = False
    """A feed's address is not that of its items."""
    vendor: str | None = None
    publisher: str | None = None
    organisation: str | None = None
    period: str | None = None
    """In the speaker's own year, unless it starts with CY."""
    published_on: str | None = None
    title: str | None = None

    @property
    def span(self) -> Span | None:
        return Span.parse(self.period.replace("CY", "")) if self.period else None

    @property
    def is_attributed(self) -> bool:
        """Whether the user or the catalog has said whose words these are."""
        return bool(self.vendor or self.publisher or self.organisation)
