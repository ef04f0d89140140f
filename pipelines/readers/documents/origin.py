"""What is known of a document beside its bytes."""

from typing import NamedTuple


class Origin(NamedTuple):
    name: str
    url: str | None = None
    is_feed: bool = False
    """A feed's address is not that of its items."""
    vendor: str | None = None
    publisher: str | None = None
    organisation: str | None = None
    period: str | None = None
    published_on: str | None = None
    title: str | None = None

    @property
    def is_attributed(self) -> bool:
        """Whether the user or the catalog has said whose words these are."""
        return bool(self.vendor or self.publisher or self.organisation)
