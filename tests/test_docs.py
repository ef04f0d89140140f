"""The manual is run: its commands, its queries, its catalog entries and its links."""

import re
import shutil
from datetime import datetime, time
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
import time_machine
from typer.main import get_command

from pipelines.cli import build_app
from pipelines.maintenance.view_reference import reference
from tests.examples import printed, with_output
from tests.support import TODAY, copy_home
from warehouse.database.query import query

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "console")], ids=lambda p: p.name)
def test_commands_print_what_a_page_shows(page, home, shipped_home, shipped_data, monkeypatch, request):
    copy_home(shipped_home, home)
    # Examples read files of the checkout and write new ones, so they run beside a copy.
    shutil.copytree(ROOT / "docs/examples", home.root.parent / "docs/examples")
    monkeypatch.chdir(home.root.parent)
    monkeypatch.setenv("LOGNAME", "analyst")
    with time_machine.travel(datetime.combine(TODAY, time(12), ZoneInfo("UTC")), tick=False):
        current = with_output(page.read_text(), lambda command: printed(command, home))
    if request.config.getoption("--rewrite-examples"):
        page.write_text(current)
    assert page.read_text() == current, "run `make examples`"


@pytest.mark.parametrize(
    ("shown", "expected"),
    [("", "1 2 3 4 5 ..."), ("1 wrong", "1 2 3 4 5 6 7 8 9"), ("1 ... wrong 9", "1 ... 8 9")],
)
def test_shown_output_is_whole_unless_it_leaves_lines_out(shown, expected):
    def page(lines):
        return "\n".join(["```console", "$ count", *lines.split(), "```"])

    assert with_output(page(shown), lambda _: list("123456789")) == page(expected)


def command_names(group, prefix="fabricscope"):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from command_names(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}"


def test_every_command_is_in_the_manual():
    manual = "\n".join(page.read_text() for page in PAGES)
    assert [name for name in command_names(get_command(build_app())) if name not in manual] == []


def test_every_example_query_gives_rows(shipped_home):
    examples = [sql for page in PAGES for sql in blocks(page, "sql")]
    assert len(examples) >= 6
    assert [sql for sql in examples if not query(shipped_home.warehouse, sql)] == []


def test_the_example_catalog_builds(cli, home):
    home.catalog.mkdir()
    (home.catalog / "example.toml").write_text(blocks(ROOT / "docs/vendors.md", "toml")[0])
    assert cli.sql("SELECT name FROM names WHERE slug = 'optics_revenue'") == [{"name": "Optics revenue"}]


def test_the_example_vocabulary_is_used(cli, home, tmp_path):
    home.catalog.mkdir()
    (home.catalog / "words.toml").write_text(blocks(ROOT / "docs/reading.md", "toml")[0])
    (call := tmp_path / "call.txt").write_text("Cloud and AI revenue mushroomed 20% sequentially. Invented.")
    rows = cli(
        "ingest", call, "--vendor", "ciena", "--period", "FY2026Q3", "--dry-run", "--format", "json"
    ).rows
    assert [(row["metric"], row["measure"], row["value"]) for row in rows] == [
        ("ai_revenue", "growth_qoq", 20)
    ]


def test_the_view_reference_is_current(starter_warehouse):
    assert (ROOT / "docs/views.md").read_text() == reference(starter_warehouse), "run `make reference`"


def test_every_link_between_pages_leads_somewhere_and_the_readme_lists_every_page():
    links = {page: re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text()) for page in PAGES}
    assert [link for page in PAGES for link in links[page] if not (page.parent / link).exists()] == []
    assert set(PAGES[1:]) <= {ROOT / link for link in links[PAGES[0]]}
