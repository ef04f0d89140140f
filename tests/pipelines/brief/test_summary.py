from datetime import date

from pipelines.brief import write_brief
from pipelines.brief.document import BriefDocument, Note, paragraph, section
from pipelines.brief.summary import summary


def test_the_summary_is_the_first_finding_with_three_sentences_and_keeps_the_mark_of_weak_evidence():
    weak, read = Note("Relayed.", evidence="unverified"), Note("Read.")
    text = ("It has 61.5%.", weak, weak, " It had 50%.", read, " It grew. A fourth sentence.")
    sections = [
        section("Empty"),
        section("Invented", paragraph(text, lead="Ethernet leads."), paragraph("No.")),
    ]
    assert summary(BriefDocument(date(2026, 12, 25), "A preface.", sections)) == (
        "Ethernet leads. It has 61.5%.† It had 50%. It grew. († unverified)"
    )


def test_the_starter_briefs_summary_is_short_and_is_its_own_words(built_home):
    brief = write_brief(built_home)
    assert 50 < len(brief.summary) < 1000
    assert brief.summary[:20] in brief.markdown
