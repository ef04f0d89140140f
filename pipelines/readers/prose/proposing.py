"""Findings to records: check them against what is known, merge repeats, and say what was not found."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date

from pydantic import ValidationError

from pipelines.readers.prose.coverage import NO_REVENUE, line_outcomes
from pipelines.readers.prose.findings import ArticleFindings, Caveat, Doubt, FoundFigure, FoundMilestone
from pipelines.readers.prose.known import Yardstick
from pipelines.readers.prose.repeats import without_repeats
from pipelines.readers.prose.syntax.tokens import Quantity
from pipelines.readers.prose.syntax.vocabulary import ProseWords
from warehouse.catalog import Catalog
from warehouse.errors import describe_errors
from warehouse.records.entered import MarketFigure, Milestone, Record, VendorFigure
from warehouse.records.periods import last_day
from warehouse.records.proposals import (
    DocumentWarning,
    KeyLine,
    Proposal,
    ProposedRecord,
    UnreadSentence,
    propose,
    words_digest,
)
from warehouse.settle.describe import describe
from warehouse.settle.vendors.sizes import KnownSizes, Sizes

_PRESUMED_DATE = "The document gives no date, so this is the month in which such results usually come out."


@dataclass
class ProseReading:
    proposals: list[Proposal] = field(default_factory=list)
    unread: list[UnreadSentence] = field(default_factory=list)
    key_lines: list[KeyLine] = field(default_factory=list)
    warnings: list[DocumentWarning] = field(default_factory=list)
    speakers: list[str] = field(default_factory=list)
    """The vendors and publishers whose words they were taken to be."""

    @property
    def records(self) -> list[Record]:
        return [*self.proposals, *self.unread, *self.key_lines, *self.warnings]


def sizes_for(articles: Iterable[ArticleFindings], known: KnownSizes | None) -> list[Sizes]:
    """Each article's yardstick. One with no figure needs none."""
    return [
        known.of(article.vendor, leaving_out=article.columns["source"])
        if known and article.vendor and needs_sizes(article)
        else {}
        for article in articles
    ]


def needs_sizes(article: ArticleFindings) -> bool:
    return bool(article.vendor) and any(isinstance(item, FoundFigure | Doubt) for item in article.findings)


def propose_all(
    articles: list[ArticleFindings], sizes: list[Sizes], catalog: Catalog, stored_on: date | None
) -> ProseReading:
    reading = ProseReading()
    for article, own_sizes in zip(articles, sizes, strict=True):
        _Proposer(article, catalog, stored_on, reading).run(own_sizes)
    return reading


def _stated(quantity: Quantity) -> dict[str, object]:
    value, unit, qualifier, high = quantity
    return {"qualifier": qualifier, "value": value, "value_high": high, "unit": unit}


def _worth(draft: dict[str, str]) -> tuple[bool, bool]:
    return "value" in draft, "metric" in draft


@dataclass
class _Proposer:
    article: ArticleFindings
    catalog: Catalog
    stored_on: date | None
    reading: ProseReading

    def run(self, sizes: Sizes) -> None:
        article = self.article
        items = [item for item in article.findings if isinstance(item, FoundFigure | Doubt)]
        if article.vendor:
            items = list(Yardstick(self.catalog, article.vendor, sizes, article.quarter).checked(items))
        items = list(without_repeats(items, self.catalog.hedges))
        milestones = [item for item in article.findings if isinstance(item, FoundMilestone)]
        refused = [self._propose(item) for item in (*items, *milestones) if not isinstance(item, Doubt)]
        self._list([*(item for item in items if isinstance(item, Doubt)), *filter(None, refused)])
        self._account_for(items)
        self.reading.speakers += filter(None, [article.publisher or article.vendor])

    def _propose(self, item: FoundFigure | FoundMilestone) -> Doubt | None:
        """The doubt that it becomes, if it makes no valid record."""
        figure = item if isinstance(item, FoundFigure) else None
        try:
            record = self._record(item)
            proposal = propose(
                record,
                describe(self.catalog, record),
                item.sentence,
                self.article.place,
                reader=item.reader,
                is_rival=bool(figure and figure.is_rival),
                caution=figure.caution if figure else None,
                repeat_digests=tuple(
                    words_digest(sentence, record.model_copy(update=_stated(quantity)))
                    for sentence, quantity in (figure.repeats if figure else ())
                ),
            )
        except ValidationError as error:
            reason = describe_errors(error)
            return figure.doubted(reason) if figure else Doubt(item.sentence, reason, reader=item.reader)
        self.reading.proposals.append(proposal)
        return None

    def _record(self, item: FoundFigure | FoundMilestone) -> ProposedRecord:
        article = self.article
        if isinstance(item, FoundMilestone):
            return Milestone.from_cells(article.columns | item.cells)
        cells = {**article.columns, **item.key, **_stated(item.quantity), "note": item.note}
        if article.publisher:
            return MarketFigure.from_cells(cells | {"publisher": article.publisher})
        month = article.usual_month
        is_old = month and self.stored_on and last_day(month) < self.stored_on
        if is_old and item.key["basis"] == "guidance" and not cells["published_on"]:
            # With no date it would count from today, and replace the guidance that came after it.
            cells |= {"published_on": month, "note": " ".join(filter(None, (item.note, _PRESUMED_DATE)))}
        return VendorFigure.from_cells(cells | {"vendor": article.vendor})

    def _list(self, doubts: list[Doubt]) -> None:
        """Each sentence once, with the first of its drafts that has a line and a value."""
        fullest: dict[str, tuple[Doubt, dict[str, str]]] = {}
        for doubt in doubts:
            draft = self._draft(doubt)
            if doubt.sentence not in fullest or _worth(draft) > _worth(fullest[doubt.sentence][1]):
                fullest[doubt.sentence] = doubt, draft
        shared = self.article.columns | {"evidence": None, "place": self.article.place}
        self.reading.unread += [
            UnreadSentence.from_cells(
                shared
                | {
                    "sentence": sentence,
                    "reason": doubt.reason,
                    "reader": doubt.reader,
                    "draft": draft or None,
                }
            )
            for sentence, (doubt, draft) in fullest.items()
        ]

    def _draft(self, doubt: Doubt) -> dict[str, str]:
        if not self.article.vendor or doubt.reader == "headlines":
            return {}
        cells = {"vendor": self.article.vendor, **(doubt.key or {})}
        stated = _stated(doubt.quantity) if doubt.quantity else {}
        return {name: str(cell) for name, cell in (cells | stated).items() if cell not in (None, "")}

    def _account_for(self, items: list[FoundFigure | Doubt]) -> None:
        article = self.article
        shared = {name: article.columns[name] for name in ("source", "published_on")} | {
            "place": article.place
        }
        warnings = [item.warning for item in article.findings if isinstance(item, Caveat)]
        if article.vendor and article.is_results:
            key_lines = self.catalog.section("prose", ProseWords).key_lines_of(article.vendor)
            outcomes = list(line_outcomes(items, key_lines))
            self.reading.key_lines += [
                KeyLine.from_cells({**shared, "vendor": article.vendor, **line._asdict()})
                for line in outcomes
            ]
            warnings += [] if ("revenue", False, "found") in outcomes else [NO_REVENUE]
        self.reading.warnings += [DocumentWarning.from_cells(shared | {"warning": text}) for text in warnings]
