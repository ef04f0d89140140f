"""The SEC readers beside bare lxml, edgartools and Arelle, in one process. Needs the extra `peers`.

python -m benchmarks.readers CORPUS
"""

import gc
import os
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import UTC, date, datetime
from pathlib import Path
from statistics import median
from typing import Any

import orjson
from lxml import etree

from pipelines.readers.sec.company_facts import read_company_facts
from pipelines.readers.sec.mapping import Mapping
from pipelines.readers.sec.xbrl import read_xbrl
from warehouse.catalog import Catalog, load_catalog
from warehouse.records.provenance import Sourced
from warehouse.settle.vendors.settle import settle_vendors
from warehouse.stores.inputs import Inputs

TEN_K = "web/www.sec.gov/Archives/edgar/data/1045810/000104581024000029/nvda-20240128.htm"
FACTS = "web/data.sec.gov/api/xbrl/companyfacts/CIK0000002488.json"
ROUNDS = 9


def side_by_side(**work: Callable[[], object]) -> dict[str, float]:
    """Median milliseconds. The rivals take turns, so that a busy moment hits them all."""
    times: dict[str, list[float]] = {name: [] for name in work}
    for _ in range(ROUNDS):
        for name, run in work.items():
            # So that none pays for the garbage, or the cold memory, that the one before it left.
            gc.collect()
            run()
            start = time.perf_counter()
            run()
            times[name].append(time.perf_counter() - start)
    return {name: median(taken) * 1000 for name, taken in times.items()}


def arelle_facts(path: Path) -> set[tuple[str, float]]:
    from arelle import Cntlr, ModelXbrl

    controller = Cntlr.Cntlr(logFileName="logToBuffer", disable_persistent_config=True)
    controller.webCache.workOffline = True
    model = ModelXbrl.load(controller.modelManager, str(path))
    # With no taxonomy at hand Arelle lists no facts, but still decodes each element. The SEC's own formats,
    # such as numbers in words, are a plug-in that it does not ship.
    elements = model.modelDocument.xmlRootElement.iter("{*}nonFraction")
    numeric = [fact for fact in elements if not fact.isNil and "sec" not in str(fact.format)]
    facts = {(str(fact.qname), float(fact.value)) for fact in numeric}
    model.close()
    return facts


def edgartools_facts(content: bytes) -> set[tuple[str, float]]:
    from edgar.documents import parse_html

    facts = parse_html(content.decode()).xbrl_facts
    return {(fact.concept, fact.numeric_value) for fact in facts if fact.unit_ref and fact.is_numeric}


def compare_inline(path: Path) -> None:
    content = path.read_bytes()
    taken = side_by_side(
        ours=lambda: read_xbrl(content),
        lxml=lambda: etree.fromstring(content),
        edgartools=lambda: edgartools_facts(content),
        arelle=lambda: arelle_facts(path),
    )
    print("A 10-K, inline, to facts:", ", ".join(f"{name} {ms:.0f} ms" for name, ms in taken.items()))
    print(f"  {min(taken['edgartools'], taken['arelle']) / taken['ours']:.1f}× the faster peer (target 10)")
    print(f"  {taken['ours'] / taken['lxml']:.2f}× bare lxml (target at most 2)")
    ours = {(fact.concept, float(fact.value)) for fact in read_xbrl(content).facts}
    for name, theirs in (("edgartools", edgartools_facts(content)), ("Arelle", arelle_facts(path))):
        print(f"  {name}: {len(ours & theirs)} of our {len(ours)} concept and value pairs are theirs too")
        print(f"    only ours: {sorted(ours - theirs)}")
        print(f"    only theirs: {sorted(theirs - ours)}")


def our_quarters(content: bytes, catalog: Catalog) -> dict[Any, Any]:
    mapping, now = Mapping(catalog, "amd"), datetime.now(UTC)
    filings = read_company_facts(content, mapping.concepts).filings
    facts = [fact for filing in filings for fact in mapping.filed_facts(filing, str(filing.accession), None)]
    inputs = Inputs(catalog, date.today(), tuple(Sourced(fact, "archive", now) for fact in facts))
    return settle_vendors(inputs, only={"amd"})["amd"].levels


def edgartools_quarters(content: bytes) -> Any:
    from edgar.entity.parser import EntityFactsParser

    facts = EntityFactsParser.parse_company_facts(orjson.loads(content))
    return facts.income_statement(periods=28, annual=False), facts.balance_sheet(periods=28, annual=False)


def compare_company_facts(path: Path) -> None:
    content, catalog = path.read_bytes(), load_catalog()
    taken = side_by_side(
        ours=lambda: our_quarters(content, catalog),
        edgartools=lambda: edgartools_quarters(content),
    )
    print("Company facts to 28 quarters:", ", ".join(f"{name} {ms:.0f} ms" for name, ms in taken.items()))
    print(f"  {taken['edgartools'] / taken['ours']:.1f}× edgartools (target 8)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(
            EDGAR_USE_LOCAL_DATA="1", EDGAR_ALLOW_NETWORK_FALLBACK="0", EDGAR_LOCAL_DATA_DIR=scratch
        )
        compare_inline(Path(sys.argv[1]) / TEN_K)
        compare_company_facts(Path(sys.argv[1]) / FACTS)
