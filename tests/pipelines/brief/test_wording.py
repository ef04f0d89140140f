"""What the brief says, on the starter data and on invented figures that turn each answer round."""

import io
import re
import shutil
import subprocess
from dataclasses import replace

import docx
import lxml.html
import pypdfium2
import pytest
from markdown_it import MarkdownIt

from pipelines.brief.compose import MOST_WORDS, compose
from pipelines.brief.document import BriefTable, Bullets, CitedSource, Note, Paragraph, Section
from pipelines.brief.render import to_html, to_markdown
from pipelines.brief.summary import summary
from pipelines.brief.word import to_docx
from tests.pipelines.brief.support import HOSTILE, body_of
from tests.support import inputs_of, require, stated
from tests.warehouse.results.test_results import half
from warehouse.assemble import assemble
from warehouse.database.publish import publish
from warehouse.home.folder import Home
from warehouse.records.entered import MarketFigure, Milestone, Signal

FIGURE = re.compile(r"\$[\d,.]*\d[MBT]?|[\d.]*\d(?:%|x\b| quarters)")


def document_of(folder, inputs):
    home = Home.open(folder)
    publish(assemble(inputs), home.warehouse)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pipelines.load.gather.gather", lambda _: inputs)
        return compose(home)


def words(document):
    return body_of(to_markdown(document))


def share(subject, value, period, **columns):
    series = {"publisher": "delloro", "market": "ai_backend_switch", "measure": "share", "unit": "percent"}
    return MarketFigure(**series | columns, subject=subject, value=value, period=period, source=HOSTILE)


@pytest.fixture(scope="module")
def starter(starter_home):
    return compose(starter_home)


@pytest.fixture(scope="module")
def early(tmp_path_factory):
    """NVIDIA alone has reported 2026Q4."""
    lines = {"revenue": 135000, "data_center_revenue": 126000, "networking_revenue": 27000}
    rows = [stated("nvidia", metric, "FY2027Q4", value) for metric, value in lines.items()]
    return document_of(tmp_path_factory.mktemp("brief"), inputs_of(*rows, starter=True))


@pytest.fixture(scope="module")
def turned(tmp_path_factory):
    rows = [
        share("ethernet", 45, "2026Q4"),
        stated("arista", "revenue", "FY2026Q4", "3000.0", source=HOSTILE, source_url="javascript:alert(1)"),
        stated("arista", "deferred_revenue", "FY2026Q4", "7500.0", note=HOSTILE),
        stated("nvidia", "networking_revenue", "FY2027Q4", 15000),
        stated("nvidia", "revenue", "FY2027Q4", 104000, quote=f"{HOSTILE}\x0b\uffff"),
        stated("celestica", "communications_revenue", "FY2026Q4", 2500),
        Signal(
            published_on="2026-12-20",
            publisher="delloro",
            topic="supply",
            reading="easing",
            summary=HOSTILE,
            source=HOSTILE,
            source_url='https://example.com/a(b)"><img>',
        ),
        Milestone(
            date="2026-12",
            organisation=HOSTILE,
            product=f"- {HOSTILE}",
            fabric="infiniband",
            layer="switch_system",
            stage="volume",
            port_speed_gbps=3200,
            source="Invented",
        ),
    ]
    return document_of(tmp_path_factory.mktemp("brief"), inputs_of(*rows, starter=True))


def test_it_has_a_thesis_and_answers_each_question_in_order(starter):
    assert re.findall(r"^## (.+)", to_markdown(starter), re.MULTILINE) == [
        "What changed",
        "Who is paid, 2026Q3",
        "Billed but not yet counted",
        "The speed upgrade",
        "The outlook",
        "What would change the view",
        "Notes",
    ]
    text = words(starter)
    assert summary(starter).startswith("Ethernet has 72% of switch sales, but NVIDIA is paid")
    assert (
        "| Celestica (provisional) | Ethernet | 1 (tied) |" in text
        and "| Other sellers | Ethernet |  |" in text
    )
    assert "covered 1.9 quarters of sales in 2026Q3, down from 2.3 quarters" in text
    assert "deferred revenue was little changed at $6.84B" in text
    assert "run at 1.6T on Ethernet and 800G on InfiniBand" in text
    assert "data checks fail" in text.strip().splitlines()[-1] and text.count("data checks") == 1
    assert not re.search("[†“]", text)


def test_the_wording_follows_a_quarter_in_which_figures_fall(turned):
    text = words(turned)
    assert (
        "**NVIDIA missed its guidance. The news lowers our 2027 outlook for its AI network sales by" in text
    )
    assert re.search(r"Spend on AI networks fell \d+% on the quarter to .+ in 2026Q4, but is up", text)
    assert "revenue was $104.0B, 20% below guidance" in text
    assert "Arista's coverage is rising.** Its deferred revenue covered 2.5 quarters" in text
    assert "**InfiniBand is ahead on speed.**" in text
    assert "the largest suppliers that we can estimate are" in text


def test_it_names_the_sellers_that_are_projected_when_only_the_largest_has_reported(early):
    text, late = words(early), ["Celestica", "Arista", "Cisco", "Accton", "HPE"]
    assert "of switch sales (with Celestica, Arista and 3 others projected), but NVIDIA is" in summary(early)
    assert re.findall(r"^\| (\w+) \(projected\) \|", text, re.MULTILINE) == late
    assert "| NVIDIA | Ethernet | 1 |" in text and "(provisional)" not in text
    assert re.search(r"Broadcom \(\S+ of Ethernet silicon, projected\)", text)
    assert "our estimates; 2026Q4 partly projected." in to_html(early)
    sentence = "sales at Celestica, Arista, Cisco, Accton and HPE are projected, not yet reported."
    markdown = to_markdown(early)
    number = re.search(rf"Provisional in part: {sentence}\[\^(\d+)\]", markdown)[1]
    [note] = re.findall(rf"^\[\^{number}\]: (.+)", markdown, re.MULTILINE)
    assert "Arista's Revenue is not yet reported, and is taken at its projection from guidance" in note
    assert "Accton's Network switch revenue is not yet reported, and is taken at its last figure" in note


def test_a_hedged_seller_is_provisional_and_a_small_late_one_stays_out_of_the_thesis(starter):
    text = words(starter)
    assert "sales at HPE are projected, not yet reported; those at NVIDIA, Celestica and Accton rest" in text
    assert "| HPE (projected) |" in text and "| NVIDIA (provisional) |" in text and "| Arista |" in text
    assert "projected" not in summary(starter) and "partly projected" not in to_html(starter)


def test_a_largest_seller_that_has_not_reported_is_marked_in_the_thesis(tmp_path):
    """A fifth of the money may be late, and in an even market that can be the largest seller."""
    sales = {"arista": 1000, "celestica": 990, "cisco": 980, "hpe": 970, "nokia": 960, "dell": 950}
    first_half = {"cisco": ["FY2026Q3", "FY2026Q4"], "hpe": ["FY2026Q2", "FY2026Q3"]}
    first_half |= {"dell": ["FY2027Q1", "FY2027Q2"], "arista": ["FY2026Q1"]}
    rows = [half(vendor) for vendor in sales]
    for vendor, value in sales.items():
        periods = first_half.get(vendor, ["FY2026Q1", "FY2026Q2"])
        rows += [stated(vendor, "revenue", period, value) for period in periods]
    assert "and Arista (projected) takes" in summary(document_of(tmp_path, inputs_of(*rows)))


def test_with_no_data_it_says_so_and_gives_no_figure(tmp_path):
    document = document_of(tmp_path, inputs_of())
    text = words(document)
    assert "We have no estimate" in text and "too little on record to project" in text
    assert not FIGURE.findall(text)
    assert docx.Document(io.BytesIO(to_docx(document))).paragraphs[0].text == document.title


@pytest.mark.parametrize("name", ["starter", "turned"])
def test_one_note_serves_each_sentence_that_has_a_figure(name, request):
    body, _, notes = to_markdown(request.getfixturevalue(name)).partition("## Notes")
    defined = dict(re.findall(r"^\[\^(\d+)\]: (.+)", notes, re.MULTILINE))
    assert set(re.findall(r"\[\^(\d+)\]", body)) == set(defined) and "][^" not in body
    # A lead's note follows the next sentence, and a table's is in its heading.
    prose = re.sub(r"\*\*.+?\*\*|^\|.+", "", body, flags=re.MULTILINE)
    figures = list(FIGURE.finditer(prose))
    assert len(figures) > 20
    for figure in figures:
        mark = re.match(r"(?:(?!\. ).)*?\.\[\^(\d+)\]", prose[figure.end() :])
        assert mark, prose[figure.start() :][:80]
        assert "Source" in defined[mark[1]] and "/figure?id=" in defined[mark[1]]


@pytest.mark.parametrize("name", ["starter", "early", "turned"])
def test_the_html_is_one_short_file_with_three_charts_and_notes_that_link_back(name, request):
    page = lxml.html.fromstring(to_html(request.getfixturevalue(name)))
    assert len(page.xpath("//figure/svg[rect]")) == 3
    assert not page.xpath("//script | //link | //*[@src]")
    assert {f"#{place}" for place in page.xpath("//@id")} == set(page.xpath("//a/@href[starts-with(., '#')]"))
    assert len(page.xpath("//a[@class = 'back']")) == len(page.xpath("//ol/li"))
    before_notes = page.xpath("//body//text()[not(ancestor::style | ancestor::sup | ancestor::ol)]")
    assert 400 < len(" ".join(before_notes).split()) - len(["Notes"]) <= MOST_WORDS


def test_the_word_file_has_the_same_words_three_charts_and_links_that_lead_somewhere(turned):
    file = docx.Document(io.BytesIO(to_docx(turned)))
    text = "\n".join(line.text for line in file.paragraphs)
    assert turned.thesis.lead in text and turned.closing in text and " ".join(HOSTILE.split()) in text
    assert len(file.inline_shapes) == 3 and file.tables[0].cell(0, 0).text == "Switch seller"
    assert set(file.element.xpath("//w:hyperlink/@w:anchor")) == set(
        file.element.xpath("//w:bookmarkStart/@w:name")
    )
    links = [link.target_ref for link in file.part.rels.values() if link.is_external]
    assert "http://localhost:8501/figure?id=nvidia.revenue.FY2027Q4" in links
    assert all(link.startswith(("https://", "http://")) and "d.example" not in link for link in links)


@pytest.mark.parametrize("name", ["early", "turned"])
def test_the_word_file_takes_two_pages_before_its_notes(name, request, tmp_path):
    require(office := shutil.which("soffice"), "LibreOffice is not on PATH")
    (tmp_path / "brief.docx").write_bytes(to_docx(request.getfixturevalue(name)))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [office, profile, "--headless", "--convert-to", "pdf", "brief.docx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert (
        pypdfium2.PdfDocument(tmp_path / "brief.pdf")[2].get_textpage().get_text_range().startswith("Notes")
    )


def test_outside_text_is_never_markup(turned):
    # Each note is rendered as a paragraph, which a reader without footnotes would drop.
    markdown = to_markdown(turned).replace("\n[^", "\n\nNote [^")
    for html in (to_html(turned), MarkdownIt("commonmark").enable("table").render(markdown)):
        page = lxml.html.fromstring(html)
        assert " ".join(HOSTILE.split()) in page.text_content()
        assert not page.xpath("//script | //img | //em | //h1[text() = 'h']")
        assert all(link.startswith(("https://", "http://", "#")) for link in page.xpath("//a/@href"))
        assert not page.xpath("//a[contains(@href, 'd.example')]")


@pytest.mark.parametrize(
    "text", [HOSTILE, "# a", "- a", "1. a", "> a", "---", "~~a~~", "a\\", "www.a.example", "a_b_c", "Wow!"]
)
def test_text_reads_the_same_wherever_markdown_puts_it(text, starter):
    line = Paragraph((text, Note("n", (CitedSource("s"),))))
    blocks = [line, Bullets([line]), BriefTable(["x"], [[text]], 1)]
    markdown = to_markdown(
        replace(starter, thesis=None, sections=[Section("s", blocks)], closing="")
    ).partition("## Notes")[0]
    page = lxml.html.fromstring(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown))
    nodes = [page.findall("p")[-1], page.find("ul/li"), page.find(".//td")]
    assert [(node.text.removesuffix("[^1]"), len(node)) for node in nodes] == [
        (" ".join(text.split()), 0)
    ] * 3
