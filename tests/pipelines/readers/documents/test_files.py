"""Each format that a document arrives in, through `ingest`. Every figure is invented."""

import io
from email.message import EmailMessage

import docx
import pytest

from pipelines.ingest.inbox import take_inbox
from pipelines.readers.documents.formats import is_written_text
from tests.pipelines.readers.prose.support import lines, read
from warehouse.errors import InputError

SENTENCE = "In this invented quarter, as in the last, networking revenue was $21.5 billion."
EXPECTED = {("networking_revenue", 21.5), ("inventory", 31200)}
ROWS = [("(In millions)", "October 25, 2026"), ("Inventories", "31,200")]


def word():
    document = docx.Document()
    document.add_paragraph(SENTENCE)
    table = document.add_table(2, 2)
    for row, texts in zip(table.rows, ROWS, strict=True):
        row.cells[0].text, row.cells[1].text = texts
    table.cell(1, 1).paragraphs[0].add_run("1").font.superscript = True
    document.save(file := io.BytesIO())
    return file.getvalue()


def rtf():
    rows = "".join(rf"\trowd\cellx1\cellx2 {label}\cell {cell}{{\super 1}}\cell\row " for label, cell in ROWS)
    return rf"{{\rtf1\ansi {SENTENCE}\par {rows}}}".encode()


def mail(body="See the file.", subtype="plain", **attachments):
    message = EmailMessage()
    message["From"], message["Subject"] = "a@example.com", "Invented results"
    message["Date"] = "Wed, 18 Nov 2026 22:00:00 +0000"
    message.set_content(body, subtype=subtype, cte="quoted-printable")
    for name, content in attachments.items():
        message.add_attachment(content, maintype="application", subtype="octet-stream", filename=name)
    return message.as_bytes()


def text(separator):
    return "\n".join([SENTENCE, SENTENCE, "", *(separator.join(row) for row in ROWS)]).encode()


def page():
    return f"<p>{SENTENCE}</p><table>{''.join('<tr><td>{}<td>{}'.format(*row) for row in ROWS)}</table>"


FILES = {
    "release.docx": word,
    "release.rtf": rtf,
    "body.eml": lambda: mail(page(), "html"),
    "attached.eml": lambda: mail(release=word()),
    "aligned.txt": lambda: text("     "),
    "copied.txt": lambda: text("\t"),
    "commented.md": lambda: b"<!-- invented -->\n" + text("  "),
    "converted.md": lambda: (
        "<!-- invented -->\n" + page().replace("<p>", "").replace("</p>", "\n")
    ).encode(),
    "retyped.md": lambda: text(" | "),
}


@pytest.mark.parametrize("name", FILES)
def test_a_release_gives_the_same_figures_in_every_format(cli, built_home, tmp_path, name):
    (path := tmp_path / name).write_bytes(FILES[name]())
    rows = cli(
        "ingest", path, "--vendor", "NVDA", "--period", "FY2027Q3", "--dry-run", "--format", "json"
    ).rows
    assert {(row["metric"], row["value"]) for row in rows} == EXPECTED


def test_the_inbox_takes_documents_too(built_home):
    built_home.inbox.mkdir(exist_ok=True)
    (built_home.inbox / "note.eml").write_bytes(mail(f"NVIDIA (NASDAQ: NVDA) in Q3 FY27: {SENTENCE}"))
    (built_home.inbox / "release.docx").write_bytes(word())
    report = take_inbox(built_home)
    assert report.refused == []
    assert any("note.eml: read as the words of NVIDIA; 1 proposal" in line for line in report.lines)


def test_two_sentences_do_not_make_a_table_of_records_a_document():
    assert not is_written_text(
        f"{SENTENCE}\n{SENTENCE}\n| Vendor | Value |\n| NVDA | 5 |".encode(), "notes.md"
    )


def test_a_mail_gives_its_date_and_names_an_attachment_that_was_not_read():
    reading = read(mail(SENTENCE, model=b"a,b\n1,2"), vendor="nvidia", period="FY2027Q3")
    assert [proposal.record.published_on for proposal in reading.proposals] == ["2026-11-18"]
    assert any("attachment model was not read" in item.warning for item in reading.warnings)


def test_captions_are_joined_across_a_figure():
    captions = (
        "WEBVTT\n\nNOTE invented\n\n1\n00:00:01.000 --> 00:00:03.000\n<v CFO>Networking revenue was $21.5\n\n"
        "2\n00:00:03.000 --> 00:00:05.000 align:start\n<v CFO>billion.\n\n"
        "00:00:05.000 --> 00:00:08.000\n<v Analyst>I make data center revenue $99 billion.\n"
    )
    assert lines(read(captions, vendor="nvidia", period="FY2027Q3")) == [
        "networking_revenue FY2027Q3 21.5 usd_billion"
    ]


def test_a_damaged_word_file_says_so():
    with pytest.raises(InputError, match="Word document that cannot be opened"):
        read(word().replace(b"_rels/.rels", b"_rels/.rela"))


@pytest.mark.parametrize("separator", [",", "\t", " | ", ", "])
def test_a_table_of_data_with_notes_is_still_a_table(separator):
    rows = [separator.join(row) for row in (("vendor", "metric", "value"), ("NVDA", "revenue", "5"))]
    assert not is_written_text("\n".join([*rows, SENTENCE, SENTENCE]).encode(), "figures.txt")


def pdf(size, pieces):
    """One page, with each piece of text at its (x, y) and in its size."""
    drawn = "".join(f"BT /F {points} Tf {x} {y} Td ({words}) Tj ET\n" for x, y, points, words in pieces)
    return (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        "2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        f"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 {size}]/Contents 4 0 R/Resources<</Font<</F"
        "<</Type/Font/Subtype/Type1/BaseFont/Courier>>>>>>>>endobj\n"
        f"4 0 obj<</Length {len(drawn)}>>stream\n{drawn}endstream endobj\ntrailer<</Root 1 0 R>>"
    )


def test_a_slide_drawn_a_column_at_a_time_is_read_by_its_rows():
    columns = [("$M", "Revenue", "Inventory"), ("Q3 2026", "425", "90"), ("Q3 2025", "300", "70")]
    pieces = [
        (50 + 200 * across, 400 - 30 * down, 10, words)
        for across, column in enumerate(columns)
        for down, words in enumerate(column)
    ]
    pieces.insert(5, (268, 374, 6, "1"))
    assert set(lines(read(pdf("800 450", pieces), vendor="arista", period="FY2026Q3"))) == {
        "revenue FY2026Q3 reported 425 usd_million",
        "revenue FY2025Q3 reported 300 usd_million",
        "inventory FY2026Q3 reported 90 usd_million",
        "inventory FY2025Q3 reported 70 usd_million",
    }
