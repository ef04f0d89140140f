"""Reusing earlier results changes nothing but the time. All data is invented."""

import shutil
from pathlib import Path

import grimp
import pytest

from pipelines.edits.entry import plan_entry
from pipelines.load import filings
from pipelines.load.gather import gather
from pipelines.load.rebuild import build_file
from pipelines.readers.prose import reading
from tests.filings import company_facts, filing
from tests.pipelines.readers.prose.support import market_release
from tests.support import contents, starter_data, stated
from warehouse import starter
from warehouse.catalog import load_catalog
from warehouse.home import cache
from warehouse.home.folder import Home
from warehouse.records.entered import ExchangeRate
from warehouse.records.proposals import Proposal
from warehouse.settle.vendors import filed_levels
from warehouse.stores.archive import Archive
from warehouse.stores.ledger import Ledger


def build(home):
    build_file(home, home.warehouse, starter=False)
    return contents(home.warehouse)


def entries(home):
    # It is named after the warehouse's bytes.
    notes = set(home.cache.glob("write_draft/*"))
    assert len(notes) == 1
    return {path.relative_to(home.cache) for path in set(home.cache.glob("*/*")) - notes}


def add_vendor(home, slug, name):
    home.catalog.mkdir(exist_ok=True)
    (home.catalog / f"{slug}.toml").write_text(f'[vendors.{slug}]\nname = "{name}"\n')


def store_facts(home):
    add_vendor(home, "acme", "Acme")
    facts = company_facts(filing("2025-05-01", "10-Q", {"2025Q1": 100}))
    Archive(home).store(facts, kind="company_facts", source="sec", vendor="acme")


def store_release(home, sentence):
    Archive(home).store(market_release(sentence).encode(), kind="release", source="manual", name="a.html")


def calls_to(monkeypatch, module, name):
    calls, function = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *given: calls.append(given) or function(*given))
    return calls


@pytest.fixture
def own_sources(tmp_path, monkeypatch):
    """A copy of the source that the keys are made from. Call it to mend one file."""

    def forget():
        cache.code_version.cache_clear()
        cache._source.cache_clear()

    def mend(file):
        with (tmp_path / file).open("a") as source:
            source.write("# Mended.\n")
        forget()

    for package in ("pipelines", "spiders", "warehouse"):
        shutil.copytree(cache._ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("*.pyc"))
    monkeypatch.setattr(cache, "_ROOT", tmp_path)
    yield mend
    forget()


def test_a_reusing_build_equals_one_from_nothing_and_keeps_nothing_old(home, tmp_path):
    ledger = Ledger(home)
    rate = ExchangeRate.from_cells(
        {"currency": "EUR", "quarter": "2025Q1", "per_usd": "0.9", "source": "Invented example"}
    )
    store_facts(home)
    ledger.add([stated("nokia", "revenue", "FY2025Q1", 50, "eur_million")], file=None)
    last = build(home)
    (home.cache / "filings").mkdir()
    (home.cache / "filings" / "of-an-earlier-release.json").write_text("{}")
    edits = (
        lambda: ledger.add([stated("acme", "revenue", "FY2025Q1", 120)], file=None, override=True),
        lambda: ledger.add([rate], file=None),
        lambda: ledger.undo(["2"]),
        lambda: add_vendor(home, "acme", "Acme Networks"),
    )
    for number, edit in enumerate(edits):
        edit()
        ignored = shutil.ignore_patterns("cache", "*.duckdb")
        anew = Home.open(Path(shutil.copytree(home.root, tmp_path / str(number), ignore=ignored)))
        before, last = last, build(home)
        assert last == build(anew) != before
        assert entries(home) == entries(anew)


def test_an_entry_and_its_preview_leave_the_vendors_filings_settled(home, monkeypatch):
    store_facts(home)
    build(home)
    kept, settled = entries(home), calls_to(monkeypatch, filed_levels, "filed_statements")
    row = stated("acme", "revenue", "FY2025Q1", 120, note="Invented")
    assert plan_entry(gather(home, starter=False), [row], override=True).effects
    assert entries(home) == kept
    Ledger(home).add([row], file=None, override=True)
    assert 120e6 in {row["value"] for row in build(home)["figures"]}
    assert not settled


def test_a_damaged_entry_is_worked_out_again(home):
    store_facts(home)
    before = build(home)
    for number, path in enumerate(sorted(home.cache.glob("*/*"))):
        content = path.read_bytes()
        path.write_bytes([content.replace(b"revenue", b"rEvenue"), content[:-9], b""][number % 3])
    assert build(home) == before


def test_a_key_covers_every_module_that_is_imported():
    graph = grimp.build_graph("pipelines", "spiders", "warehouse", cache_dir=None)
    for module in ("pipelines.load.filings", "pipelines.load.publications", "warehouse.assemble"):
        assert graph.find_upstream_modules(module) <= set(cache.code_of(module))
    assert cache.code_of("warehouse.money.bounds.record")["highspy"]


def test_a_fix_in_what_a_reader_imports_makes_it_read_again(home, monkeypatch, own_sources):
    store_facts(home)
    store_release(home, "Arista held 20 percent of the market.")
    sec, prose = (
        calls_to(monkeypatch, filings, "read_sec_file"),
        calls_to(monkeypatch, reading, "find_in"),
    )
    counts = []
    for file in (
        "pipelines/cli.py",
        "pipelines/cli.py",
        "warehouse/records/periods.py",
        "pipelines/readers/prose/repeats.py",
    ):
        own_sources(file)
        gather(home, starter=False)
        counts.append((len(sec), len(prose)))
    assert counts == [(1, 1), (1, 1), (2, 2), (2, 3)]


def test_a_new_vendor_has_only_the_pages_that_name_it_read_again(home, monkeypatch):
    def subjects():
        return {row.record.record.subject for row in gather(home, starter=False).of(Proposal)}

    store_facts(home)
    store_release(home, "Arista held 20 percent of the market.")
    store_release(home, "ZYLO&nbsp;Fabrics held 12 percent of the market.")
    assert "zylo" not in subjects()
    sec, prose = (
        calls_to(monkeypatch, filings, "read_sec_file"),
        calls_to(monkeypatch, reading, "find_in"),
    )
    add_vendor(home, "zylo", "Zylo Fabrics")
    assert {"arista", "zylo"} <= subjects()
    assert (len(sec), len(prose)) == (0, 1)


def test_a_build_that_reuses_a_whole_batch_keeps_each_files_own_reading(home, monkeypatch):
    store_facts(home)
    store_release(home, "Arista held 20 percent of the market.")
    assert build(home) == build(home)
    sec, prose = calls_to(monkeypatch, filings, "read_sec_file"), calls_to(monkeypatch, reading, "find_in")
    newer = company_facts(filing("2025-08-01", "10-Q", {"2025Q2": 120}))
    Archive(home).store(newer, kind="company_facts", source="sec", vendor="acme")
    store_release(home, "Cisco held 12 percent of the market.")
    build(home)
    assert (len(sec), len(prose)) == (1, 1)


def test_a_changed_copy_of_the_catalog_has_its_own_key():
    catalog = load_catalog()
    key = cache.fingerprint([catalog])
    assert cache.fingerprint([catalog.model_copy()]) == key
    assert cache.fingerprint([catalog.model_copy(update={"names": {}})]) != key


def test_the_starter_rows_are_reused_until_a_file_changes(tmp_path):
    folder, results = Path(shutil.copytree(starter.FOLDER, tmp_path / "starter")), cache.Cache(tmp_path)
    with starter_data(folder):
        first = starter.reused_starter_rows(results)
        assert starter.reused_starter_rows(results) == first == starter.starter_rows()
        path = starter.starter_path(ExchangeRate)
        path.write_text("".join(path.read_text().splitlines(keepends=True)[:-1]))
    with starter_data(folder):
        assert len(starter.reused_starter_rows(results)) == len(first) - 1
