"""SEC files for tests: invented ones, and the corpus's real ones put into an archive."""

import json
import re
from datetime import date, timedelta

from pipelines.ingest.sec import recognise
from tests.support import inputs_of, sourced
from warehouse.catalog import Vendor, load_catalog
from warehouse.records.extracted import FiledFact
from warehouse.records.periods import Span
from warehouse.settle.vendors.settle import settle_vendors
from warehouse.stores.archive import Archive

CIK = 9000001
REVENUE = "us-gaap:Revenues"
CONCEPTS = {
    "revenue": REVENUE,
    "gross_profit": "us-gaap:GrossProfit",
    "cost_of_sales": "us-gaap:CostOfRevenue",
    "inventory": "us-gaap:InventoryNet",
    "deferred_revenue": "us-gaap:ContractWithCustomerLiability",
    "deferred_revenue_current": "us-gaap:ContractWithCustomerLiabilityCurrent",
    "deferred_revenue_noncurrent": "us-gaap:ContractWithCustomerLiabilityNoncurrent",
}


def catalog_with_acme(**entry):
    """Acme is an invented filer whose calendar is learnt from its filings."""
    catalog = load_catalog()
    acme = Vendor.model_validate({"name": "Acme", "cik": CIK, **entry})
    return catalog.model_copy(update={"vendors": {**catalog.vendors, "acme": acme}})


def dates_of(period):
    """`2024Q1-2024Q3` on the calendar year, or `2024-01-01 2024-03-31`, or one date for a balance."""
    if re.match(r"\d{4}-\d\d-\d\d", period):
        *start, end = map(date.fromisoformat, period.split())
        return (start[0] if start else None), end
    first, last = Span.parse(period)
    after = date((last + 1) // 4, (last + 1) % 4 * 3 + 1, 1)
    return date(first // 4, first % 4 * 3 + 1, 1), after - timedelta(days=1)


def filing(filed_on, form, values, metric="revenue", /, **columns):
    """Acme's facts in one filing: `values` maps a period to millions."""
    rows = []
    for period, millions in values.items():
        start, end = dates_of(period)
        fact = {
            "vendor": "acme",
            "metric": metric,
            "concept": CONCEPTS.get(metric, REVENUE),
            "period_start": start,
            "period_end": end,
            "value": round(millions * 10**6),
            "currency": "USD",
            "accession": f"{CIK:010d}-{filed_on[2:4]}-00{filed_on[5:7]}{filed_on[8:]}",
            "form": form,
            "filed_on": filed_on,
        }
        rows.append(sourced(FiledFact.model_validate(fact | columns), "archive"))
    return rows


def acme_inputs(*filings, **entry):
    return inputs_of(*(row for rows in filings for row in rows), catalog=catalog_with_acme(**entry))


def settled_acme(*filings, **entry):
    return settle_vendors(acme_inputs(*filings, **entry), only={"acme"})["acme"]


def level(settled, period, metric="revenue"):
    return settled.levels.get((metric, Span.parse(period)))


def millions(settled, period, metric="revenue"):
    figure = level(settled, period, metric)
    return figure and round(figure.value / 10**6, 3)


def company_facts(*filings, cik=CIK):
    """The same rows as the SEC would serve them."""
    facts = {}
    for fact in (row.record for rows in filings for row in rows):
        taxonomy, name = fact.concept.split(":")
        row = {"end": fact.period_end, "val": int(fact.value), "accn": fact.accession, "fy": fact.fiscal_year}
        row |= {"fp": None, "form": fact.form, "filed": fact.filed_on}
        row |= {"start": fact.period_start} if fact.period_start else {}
        units = facts.setdefault(taxonomy, {}).setdefault(name, {"units": {}})["units"]
        units.setdefault(fact.currency, []).append(row)
    return json.dumps({"cik": cik, "entityName": "Acme (invented)", "facts": facts}, default=str).encode()


def context(name, period, **members):
    start, end = dates_of(period)
    when = (
        f"<x:startDate>{start}</x:startDate><x:endDate>{end}</x:endDate>"
        if start
        else f"<x:instant>{end}</x:instant>"
    )
    axes = {
        "product": "srt:ProductOrServiceAxis",
        "items": "srt:ConsolidationItemsAxis",
        "place": "srt:StatementGeographicalAxis",
    }
    segment = "".join(
        f'<d:explicitMember dimension="{axes[axis]}">{m}</d:explicitMember>' for axis, m in members.items()
    )
    entity = f'<x:identifier scheme="http://www.sec.gov/CIK">{CIK:010d}</x:identifier>'
    entity += f"<x:segment>{segment}</x:segment>"
    return f'<x:context id="{name}"><x:entity>{entity}</x:entity><x:period>{when}</x:period></x:context>'


def number(text, context_name="q", name=REVENUE, **attributes):
    attributes = {"format": "ixt:num-dot-decimal", "scale": "6", "decimals": "-6", **attributes}
    extra = " ".join(
        f'{key.replace("_", ":")}="{value}"' for key, value in attributes.items() if value is not None
    )
    place = f'contextRef="{context_name}" unitRef="usd"'
    return f'<ix:nonFraction name="{name}" {place} {extra}>{text}</ix:nonFraction>'


def inline(body, contexts=None, form="10-Q", gaap="us-gaap"):
    """An invented inline XBRL report by Acme."""
    return f"""<?xml version="1.0"?>
<html xmlns="http://www.w3.org/1999/xhtml" xmlns:ix="http://www.xbrl.org/2013/inlineXBRL"
 xmlns:x="http://www.xbrl.org/2003/instance" xmlns:d="http://xbrl.org/2006/xbrldi"
 xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xmlns:{gaap}="http://fasb.org/us-gaap/2024"
 xmlns:dei="http://xbrl.sec.gov/dei/2024"><body><ix:header><ix:resources>
{contexts or context("q", "2024Q1")}<x:unit id="usd"><x:measure>iso4217:USD</x:measure></x:unit>
</ix:resources></ix:header><ix:nonNumeric name="dei:DocumentType" contextRef="q">{form}</ix:nonNumeric>
{body}</body></html>""".encode()


def archive_corpus(home, corpus):
    """Every SEC data file of a tracked vendor, under its real address, as a crawl would store it."""
    archive, catalog, web = Archive(home), load_catalog(), corpus / "web"
    for path in sorted(
        [*web.glob("data.sec.gov/**/*.json"), *web.glob("www.sec.gov/Archives/**/*-20??????*")]
    ):
        if "0001318605" in path.name or not (saved := recognise(path.read_bytes(), path.name, catalog)):
            continue
        folder = path.parent.name
        meta = {"accession": f"{folder[:10]}-{folder[10:12]}-{folder[12:]}"} if saved.kind == "filing" else {}
        url = f"https://{path.relative_to(web).as_posix()}"
        archive.store(saved.content, kind=saved.kind, source="sec", vendor=saved.vendor, url=url, meta=meta)
