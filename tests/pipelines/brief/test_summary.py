from datetime import date

from pipelines.brief.document import Document, Note, paragraph, section
from pipelines.brief.summary import summary


def test_the_summary_is_the_thesis_and_says_when_its_evidence_is_weak():
    def of(evidence):
        thesis = paragraph(("It has half.", Note("n", evidence=evidence)), "It grew.", lead="Ethernet leads.")
        return summary(Document("Invented", date(2026, 12, 25), thesis, [section("s", paragraph("No."))]))

    assert of("filed") == "Ethernet leads. It has half. It grew."
    assert of("unverified") == "Ethernet leads. It has half. It grew. Some of the evidence is unverified."
