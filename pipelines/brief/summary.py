"""The brief in a few sentences of plain text, for a chat message."""

from pipelines.brief.document import Document, notes_of, plain
from pipelines.brief.markdown import one_line


def summary(document: Document) -> str:
    """Its thesis. The footnotes go, so weak evidence is named in words."""
    if (thesis := document.thesis) is None:
        return ""
    is_weak = any(note.evidence == "unverified" for note in notes_of(thesis.text))
    caveat = "Some of the evidence is unverified." if is_weak else ""
    return one_line(" ".join(filter(None, [thesis.lead, plain(thesis.text), caveat])))
