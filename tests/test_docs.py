"""The manual is run: its commands, its queries, its catalog entries and its links."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.main import get_command

from pipelines.cli import build_app
from pipelines.maintenance.view_reference import reference
from warehouse.database.query import query

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def commands(page):
    lines = "\n".join(blocks(page, "console")).replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[2:] for line in lines if line.startswith("$ fabricscope ")]


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_the_commands_that_a_page_shows_work(page, cli, tmp_path, monkeypatch):
    # Examples read files of the checkout and write new ones, so they run beside a copy.
    for folder in ("docs", "benchmarks"):
        shutil.copytree(ROOT / folder, tmp_path / "work" / folder)
    monkeypatch.chdir(tmp_path / "work")
    for arguments in commands(page):
        result = cli(*arguments)
        assert result.status in (0, 3), (arguments, result.err)


def command_names(group, prefix="fabricscope"):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from command_names(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}"


def test_every_command_is_in_the_manual():
    manual = "\n".join(page.read_text() for page in PAGES)
    assert [name for name in command_names(get_command(build_app())) if name not in manual] == []


def test_every_example_query_gives_rows(starter_warehouse):
    examples = [sql for page in PAGES for sql in blocks(page, "sql")]
    assert len(examples) >= 6
    assert [sql for sql in examples if not query(starter_warehouse, sql)] == []


def test_the_example_catalog_builds(cli, home):
    home.catalog.mkdir()
    (home.catalog / "example.toml").write_text(blocks(ROOT / "docs/vendors.md", "toml")[0])
    assert cli.sql("SELECT name FROM names WHERE slug = 'optics_revenue'") == [{"name": "Optics revenue"}]


def test_the_example_vocabulary_is_used(cli, home, tmp_path):
    home.catalog.mkdir()
    (home.catalog / "words.toml").write_text(blocks(ROOT / "docs/review.md", "toml")[0])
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
