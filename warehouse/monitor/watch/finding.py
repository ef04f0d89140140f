"""What the record says about one condition."""

from typing import Literal, NamedTuple

from warehouse.figures.figure import Figure, weakest_evidence
from warehouse.records.entered import Deployment, Milestone, Signal
from warehouse.records.fields import Evidence

Verdict = Literal["met", "not_met", "unclear", "no_data"]


class Finding(NamedTuple):
    verdict: Verdict
    words: str
    source: str | None = None
    source_url: str | None = None
    published_on: str | None = None
    evidence: Evidence | None = None
    figure: Figure | None = None
    previous: Figure | None = None

    @classmethod
    def of_figure(
        cls, verdict: Verdict, words: str, figure: Figure, previous: Figure | None = None
    ) -> "Finding":
        evidence = weakest_evidence([figure.evidence, previous.evidence if previous else None])
        cited = figure.source, figure.source_url, figure.published_on, evidence
        return cls(verdict, words, *cited, figure, previous)

    @classmethod
    def of_event(cls, verdict: Verdict, words: str, row: Signal | Milestone | Deployment) -> "Finding":
        published_on = None if isinstance(row, Deployment) else row.published_on
        return cls(verdict, words, row.source, row.source_url, published_on, row.evidence)
