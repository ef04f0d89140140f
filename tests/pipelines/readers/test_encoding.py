"""Short files, which give a detector the least to go on. All are invented."""

import pytest

from pipelines.readers.documents.formats import sniff
from pipelines.readers.encoding import decode
from tests.pipelines.readers.prose.support import lines, market_release, read
from tests.pipelines.readers.tables.saving import HEADER, findings_of

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
MARKS = ["€5M", "£3m", "“record”", "Dell’Oro", "Q1–Q3 — up", "Société Générale", "Müller", "Spectrum-X™"]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_signs_and_accents_come_back_whatever_the_length(encoding):
    for mark in [*MARKS, " ".join(MARKS)]:
        row = f"\r\nanet,revenue,level,1Q26,5,usd,{mark}"
        # An even number of bytes may also pass for UTF-16.
        for text in (HEADER + row, f"{HEADER}{row} ", HEADER + row * 80, f"Networking revenue rose, {mark}."):
            assert decode(text.encode(encoding))[0] == text


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_table_a_text_and_a_page_agree(encoding):
    findings = findings_of(f"{HEADER}\nanet,revenue,level,1Q26,€5M,,“Société”".encode(encoding))
    assert [(row.unit, row.source) for row, *_ in findings.candidates] == [("eur_million", "“Société”")]
    assert ["Windows-1252" in remark for remark in findings.remarks] == [True] * (encoding == "cp1252")
    text = "NVIDIA’s networking revenue was £5–£6 billion.".encode(encoding)
    assert lines(read(text, vendor="nvidia", period="FY2027Q3")) == [
        "networking_revenue FY2027Q3 range 5 6 gbp_billion"
    ]
    assert sniff(market_release().encode(encoding)) == "markup"


def test_a_page_saved_again_as_utf_8_is_not_read_by_its_old_label():
    page = '<html><head><meta charset="windows-1252"></head><body><p>Revenue was €5 billion.</p>'
    assert decode(page.encode())[0] == page


@pytest.mark.parametrize("ending", ["", " "])
def test_another_script_is_read_from_unicode_and_otherwise_remarked_on(ending):
    text = f"{HEADER}\nanet,revenue,level,1Q26,5,usd,架空の資料、その一{ending}"
    assert decode(text.encode())[0] == decode(text.encode("utf-16"))[0] == text
    findings = findings_of(text.encode("cp932"))
    assert [row.value for row, *_ in findings.candidates] == [5]
    assert "save it as CSV UTF-8" in findings.remarks[0]


@pytest.mark.parametrize("stray", [b"\xff", b"\xff "])
def test_a_stray_byte_does_not_cost_a_page_its_figures(stray):
    page = market_release("A “record”.", "Ethernet accounted for 70% of the market.").encode()
    assert lines(read(page + stray)) == lines(read(page)) != []
