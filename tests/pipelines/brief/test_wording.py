"""What the brief says, on the starter data and on invented figures that turn each answer round."""

import re
from dataclasses import replace

import lxml.html
import pytest
from markdown_it import MarkdownIt

from pipelines.brief.compose import compose
from pipelines.brief.document import BriefTable, Bullets, CitedSource, Note, Paragraph, Section
from pipelines.brief.render import to_html, to_markdown
from pipelines.load.changes import read_changes
from tests.support import inputs_of, stated
from warehouse.assemble import assemble
from warehouse.database.publish import publish
from warehouse.home.folder import Home
from warehouse.records.entered import MarketFigure, Milestone, Signal

HOSTILE = "<script>alert(1)</script> **$x$** [a](javascript:b) ![c](http://d.example/e) `f` | _g_ &amp;\n# h"
FIGURE = re.compile(r"\$[\d,.]*\d[MBT]?|[\d.]*\d(?:%|x\b| quarters)|No\. \d+")


def document_of(folder, inputs):
    home = Home.open(folder)
    publish(assemble(inputs), home.warehouse)
    return compose(home.warehouse, read_changes(home, None))


def words(document):
    """The Markdown's body, without its footnote marks."""
    return re.sub(r"†?(\[\^\d+\])+", "", to_markdown(document).partition("## Notes")[0])


def share(subject, value, period, **columns):
    series = {"publisher": "delloro", "market": "ai_backend_switch", "measure": "share", "unit": "percent"}
    return MarketFigure(**series | columns, subject=subject, value=value, period=period, source=HOSTILE)


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    return document_of(tmp_path_factory.mktemp("brief"), inputs_of(starter=True))


@pytest.fixture(scope="module")
def turned(tmp_path_factory):
    rows = [
        share("ethernet", 45, "2026Q4"),
        share("ethernet", -12, "2026Q4", measure="growth_yoy"),
        stated("arista", "revenue", "FY2026Q4", "3000.0", source=HOSTILE, source_url="javascript:alert(1)"),
        stated("arista", "deferred_revenue", "FY2026Q4", "7500.0", note=HOSTILE),
        stated("nvidia", "networking_revenue", "FY2027Q4", 15000),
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


def test_the_starter_brief_gives_aristas_coverage_its_fall_and_no_pool_as_a_company(starter):
    text = words(starter)
    assert "Arista's deferred revenue fell on the quarter" in text
    assert "Coverage is 1.87 quarters of revenue" in text
    assert "| Optics makers |" not in text and "leaves sellers out" not in text


def test_it_answers_each_question_in_order(starter):
    assert re.findall(r"^## (.+)", to_markdown(starter), re.MULTILINE) == [
        "Which fabric is winning",
        "What NVIDIA earns either way",
        "Who else is paid",
        "What is billed but not yet counted",
        "Where the speed upgrade stands",
        "What would change the view",
        "What changed",
        "Notes",
    ]
    text = words(starter)
    assert "Ethernet leads, by Dell'Oro's count" in text
    assert "networking revenue rose to more than $21B" in text
    assert "The split by fabric is not disclosed; we estimate $8.0B (7.2 to 10.1)" in text
    assert "run at 1.6T on Ethernet and 800G on InfiniBand" in text
    assert "Nothing changed since the starter data" in text


def test_the_wording_follows_the_data(turned):
    text = words(turned)
    assert "InfiniBand leads, by Dell'Oro's count" in text
    assert "fell from about 66.7% in 2026Q1" in text
    assert "In 2026Q4, Ethernet sales fell 12% on the year" in text
    assert "Arista's deferred revenue rose on the quarter" in text
    assert "Coverage is 2.50 quarters of revenue; it rose from 1.87 quarters" in text
    assert "networking revenue fell to $15.00B" in text
    assert "3.2T on InfiniBand" in text
    assert "is not disclosed. In 2026Q" not in text.partition("## What NVIDIA")[0]


def test_with_no_data_it_says_so_and_gives_no_figure(tmp_path):
    text = words(document_of(tmp_path, inputs_of()))
    assert "names no winner" in text
    assert "Arista's deferred revenue is not disclosed" in text
    assert "InfiniBand wins new clusters again: no data" in text
    assert not FIGURE.findall(text)


@pytest.mark.parametrize("name", ["starter", "turned"])
def test_every_figure_has_a_footnote_that_names_its_source(name, request):
    body, _, notes = to_markdown(request.getfixturevalue(name)).partition("## Notes")
    defined = dict(re.findall(r"^\[\^(\d+)\]: (.+)", notes, re.MULTILINE))
    assert set(re.findall(r"\[\^(\d+)\]", body)) == set(defined)
    figures = list(FIGURE.finditer(body))
    assert len(figures) > 40
    for figure in figures:
        # The mark comes before the sentence or the cell is over.
        rest = re.split(r"(?<!No)\. |\||\n", body[figure.end() :])[0]
        mark = re.search(r"\[\^(\d+)\]", rest)
        assert mark, figure[0] + rest
        assert "Source" in defined[mark[1]]


def test_unverified_evidence_is_marked_in_the_text(starter):
    text = to_markdown(starter)
    assert "1.87 quarters†[^" in text
    assert "$17.5B[^" in text


def test_the_html_is_one_file_with_its_charts_and_notes(starter):
    page = lxml.html.fromstring(to_html(starter))
    assert len(page.xpath("//figure/svg[rect]")) == 4
    assert not page.xpath("//script | //link | //*[@src]")
    marks = {link.removeprefix("#") for link in page.xpath("//sup/a/@href")}
    assert marks == set(page.xpath("//ol/li/@id"))


def test_outside_text_is_never_markup(turned):
    # Each note is rendered as a paragraph, which a reader without footnotes would drop.
    markdown = to_markdown(turned).replace("\n[^", "\n\nNote [^")
    for html in (to_html(turned), MarkdownIt("commonmark").enable("table").render(markdown)):
        page = lxml.html.fromstring(html)
        assert " ".join(HOSTILE.split()) in page.text_content()
        assert not page.xpath("//script | //img | //em | //h1[text() = 'h']")
        assert all(link.startswith(("https://", "http://", "#note-")) for link in page.xpath("//a/@href"))
        assert not page.xpath("//a[contains(@href, 'd.example')]")


@pytest.mark.parametrize(
    "text", [HOSTILE, "# a", "- a", "1. a", "> a", "---", "~~a~~", "a\\", "www.a.example", "a_b_c", "Wow!"]
)
def test_text_reads_the_same_wherever_markdown_puts_it(text, starter):
    line = Paragraph((text, Note("n", (CitedSource("s"),))))
    blocks = [line, Bullets([line]), BriefTable(["x"], [[text]], 1)]
    markdown = to_markdown(replace(starter, sections=[Section("s", blocks)])).partition("## Notes")[0]
    page = lxml.html.fromstring(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown))
    nodes = [page.findall("p")[-1], page.find("ul/li"), page.find(".//td")]
    assert [(node.text.removesuffix("[^1]"), len(node)) for node in nodes] == [
        (" ".join(text.split()), 0)
    ] * 3
