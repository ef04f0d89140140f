"""What a reader of prose finds in a sentence, and what it doubts."""

from typing import Literal, NamedTuple

from pipelines.readers.documents.article import TextBlock
from pipelines.readers.prose.syntax.tokens import Quantity

NO_NUMBER = 'it gives a size in words, such as "double digits", and no number'


class FoundFigure(NamedTuple):
    key: dict[str, str | bool | None]
    """The columns that say what is measured."""
    quantity: Quantity
    sentence: str
    standing: Literal["table", "body", "headline"] = "body"
    note: str | None = None


class Doubt(NamedTuple):
    sentence: str
    reason: str
    key: dict[str, str | bool | None] | None = None
    """As much of a figure's key as could be read, for a person to complete."""
    quantity: Quantity | None = None


def as_found_in(block: TextBlock, item: FoundFigure | Doubt) -> FoundFigure | Doubt:
    is_headline = block.kind in ("title", "heading")
    return item._replace(standing="headline") if isinstance(item, FoundFigure) and is_headline else item
