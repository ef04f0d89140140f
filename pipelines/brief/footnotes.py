"""Footnotes, numbered as they are first met. Every format sets the same ones."""

from itertools import groupby
from typing import NamedTuple
from urllib.parse import urlencode

from pipelines.brief.document import CitedSource, Document, Note, Text, notes_of, plain
from pipelines.brief.markdown import one_line
from warehouse.figures.figure import EVIDENCE_GRADES

_MOST_SOURCES = 3


class Mark(NamedTuple):
    number: int
    is_first: bool
    """Its footnote links back to here."""
    tooltip: str


class Footnote(NamedTuple):
    number: int
    notes: tuple[Note, ...]
    sources: list[CitedSource]
    ending: str
    """What follows the sources: how many more there are, and the weakest evidence."""


class Footnotes:
    """Set the body with `pieces` first; `listed` then has all that it met."""

    def __init__(self, document: Document, *, in_dashboard: bool = False) -> None:
        self._dashboard = "." if in_dashboard else document.dashboard.rstrip("/")
        self._as_of = {"as_of": str(document.as_of)} if document.as_of else {}
        self._numbers: dict[tuple[Note, ...], int] = {}

    def pieces(self, text: str | Text) -> list[str | Mark]:
        runs = groupby([text] if isinstance(text, str) else text, lambda part: isinstance(part, Note))
        return [
            self._mark(notes_of(tuple(run))) if is_note else one_line(plain(tuple(run)))
            for is_note, run in runs
        ]

    def _mark(self, notes: tuple[Note, ...]) -> Mark:
        notes = tuple(dict.fromkeys(notes))
        is_first = notes not in self._numbers
        number = self._numbers.setdefault(notes, len(self._numbers) + 1)
        return Mark(number, is_first, one_line(" ".join(note.text for note in notes)))

    def listed(self) -> list[Footnote]:
        return [_footnote(number, notes) for notes, number in self._numbers.items()]

    def figure_address(self, figure_id: str) -> str:
        return f"{self._dashboard}/figure?{urlencode({'id': figure_id} | self._as_of)}"


def _footnote(number: int, notes: tuple[Note, ...]) -> Footnote:
    """Each note's main source is named, and the figures' own pages have the rest."""
    main = [source for note in notes for source in note.sources[:1]]
    sources = list({source.name: source for source in main}.values())
    others = {source.name: source for note in notes for source in note.sources}
    rest = [source for name, source in others.items() if name not in {each.name for each in main}]
    room = max(0, _MOST_SOURCES - len(sources))
    sources, left_out = sources + rest[:room], len(rest[room:])
    ending = (f"; and {left_out} more." if left_out else ".") if sources else ""
    grades = [grade for grade in EVIDENCE_GRADES if any(note.evidence == grade for note in notes)]
    if grades:
        ending += f" {'Weakest evidence' if len(grades) > 1 else 'Evidence'}: {grades[-1]}."
    return Footnote(number, notes, sources, ending)
