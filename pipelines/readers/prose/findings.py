"""What a reader of prose finds in a sentence or a table's row, and what it doubts."""

from typing import Literal, NamedTuple

from pipelines.readers.documents.article import TextBlock
from pipelines.readers.prose.syntax.tokens import Quantity

NO_NUMBER = 'it gives a size in words, such as "double digits", and no number'
FigureKey = dict[str, str | bool | None]


class FoundFigure(NamedTuple):
    key: FigureKey
    """The columns that say what is measured."""
    quantity: Quantity
    sentence: str
    standing: Literal["table", "body", "headline"] = "body"
    note: str | None = None
    other_keys: tuple[FigureKey, ...] = ()
    """Where its own words name no period or no line: what else they could mean, as changes to the key."""
    is_inferred: bool = False
    """Its line or its period comes from elsewhere in a long text, so it gives way to what is known."""
    names_line: bool = True
    caution: str | None = None
    is_rival: bool = False
    """The document gives another figure for the same thing, which is proposed first."""
    reader: str = ""
    repeats: tuple[tuple[str, Quantity], ...] = ()
    """The document's other sentences that give it, each with its own number."""

    def doubted(self, reason: str) -> "Doubt":
        return Doubt(self.sentence, reason, self.key, self.quantity, self.reader)


class Doubt(NamedTuple):
    sentence: str
    reason: str
    key: FigureKey | None = None
    """As much of a figure's key as could be read, for a person to complete."""
    quantity: Quantity | None = None
    reader: str = ""
    lacks_only_scale: bool = False
    """Then its unit is a bare currency, and the vendor's size may settle it."""


class FoundMilestone(NamedTuple):
    cells: dict[str, object]
    sentence: str
    reader: str = ""


class Caveat(NamedTuple):
    """A doubt about the document as a whole."""

    warning: str
    reader: str = ""


Finding = FoundFigure | Doubt | FoundMilestone | Caveat


class ArticleFindings(NamedTuple):
    """All that the readers found in one article, before any of it is set against what is known."""

    findings: list[Finding]
    place: str
    columns: dict[str, object]
    """The source, link, date and evidence that its records share."""
    vendor: str | None
    publisher: str | None
    is_results: bool
    """Whether it reports a quarter of its vendor's, and so should give the key lines."""
    usual_month: str | None
    """When that quarter's results usually come out."""
    quarter: int | None = None
    """The fiscal quarter that it reports."""


def as_found_in(block: TextBlock, item: FoundFigure | Doubt) -> FoundFigure | Doubt:
    is_headline = block.kind in ("title", "heading")
    return item._replace(standing="headline") if isinstance(item, FoundFigure) and is_headline else item
