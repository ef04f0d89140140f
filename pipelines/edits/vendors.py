"""Tracking another SEC filer, and mapping its lines of revenue: entries in the user's own catalog."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

import orjson
from filelock import FileLock

from pipelines.readers.errors import UnreadableError
from pipelines.readers.sec.facts import Fact
from pipelines.readers.sec.mapping import Mapping, RevenueMember
from pipelines.readers.sec.xbrl import read_xbrl
from warehouse.catalog import Catalog, load_catalog
from warehouse.errors import InputError
from warehouse.home.files import write_atomically
from warehouse.home.folder import Home
from warehouse.home.settings import load_settings
from warehouse.records.fields import name_key
from warehouse.stores.archive import Archive, UnreadableDocumentError
from warehouse.stores.ledger import Ledger
from warehouse.stores.saved_filings import standing_documents

_SLUG = re.compile(r"[a-z][a-z0-9_]{0,39}")
_LARGEST_CIK = 10**10 - 1


class Registrant(NamedTuple):
    cik: int
    name: str


def find_ticker(home: Home, ticker: str) -> Registrant:
    """In the stored ticker file if it is there, else in a new download."""
    archive = Archive(home)
    stored = [item for item in archive.documents() if item.kind == "tickers" and archive.is_intact(item)]
    found = _look_up(archive.read(stored[-1]), ticker) if stored else None
    settings = load_settings(home)
    if not found and (settings.contact or not stored):
        from spiders.tickers import fetch_ticker_file

        found = _look_up(fetch_ticker_file(home, settings), ticker)
    if not found:
        raise InputError(
            f"The SEC's ticker file has no {ticker.upper()}. Give the filer's number with --cik."
        )
    return found


def _look_up(content: bytes, ticker: str) -> Registrant | None:
    wanted = ticker.strip().upper().replace(".", "-")
    try:
        rows = orjson.loads(content.removeprefix(b"\xef\xbb\xbf")).values()
        return next(
            (Registrant(int(r["cik_str"]), str(r["title"])) for r in rows if r["ticker"] == wanted), None
        )
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"The SEC's ticker file cannot be read ({error!r}). Use --cik instead.") from error


def add_vendor(
    home: Home, slug: str, registrant: Registrant, ticker: str | None, former_ciks: list[int]
) -> Path:
    if not _SLUG.fullmatch(slug):
        raise InputError(
            f"{slug!r} cannot be a slug: use a lower-case letter, then letters, digits and underscores."
        )
    if not registrant.name.strip():
        raise InputError("The name is empty.")
    with FileLock(home.lock("catalog")):
        catalog = load_catalog(home)
        _require_untracked(catalog, slug, [registrant.cik, *former_ciks], [registrant.name, ticker])
        _require_no_buyer_lost(home, catalog, [registrant.cik, *former_ciks], [slug, registrant.name, ticker])
        # A vendor that ships without a CIK keeps its name, and gains one.
        name = None if slug in catalog.sellers else registrant.name.strip()
        entry = {
            "name": name,
            "cik": registrant.cik,
            "ticker": ticker and ticker.upper(),
            "former_ciks": former_ciks,
        }
        return _write(
            home, f"vendor-{slug}", f"vendors.{slug}", {key: value for key, value in entry.items() if value}
        )


def _require_untracked(catalog: Catalog, slug: str, ciks: list[int], names: list[str | None]) -> None:
    """A buyer does not count: the new entry takes its place, or its names."""
    for cik in ciks:
        if not 0 < cik <= _LARGEST_CIK:
            raise InputError(f"{cik} is not a CIK, which is a positive number of up to ten digits.")
        if (other := catalog.vendor_by_cik(cik)) in catalog.sellers:
            raise InputError(f"CIK {cik} is tracked already, as {other}.")
    if slug in catalog.sellers and catalog.vendors[slug].cik:
        raise InputError(f"{slug} is tracked already, with CIK {catalog.vendors[slug].cik}.")
    if slug not in catalog.vendors and any(
        slug in part for part in (catalog.metrics, catalog.fabrics, catalog.groups)
    ):
        raise InputError(f"{slug} is the name of something else in the catalog. Choose another slug.")
    for name in filter(None, (slug, *names)):
        if (other := catalog.vendor_names.get(name_key(name), slug)) != slug and other in catalog.sellers:
            raise InputError(f"{name!r} already means {other}. Choose another name.")


def _require_no_buyer_lost(home: Home, catalog: Catalog, ciks: list[int], names: list[str | None]) -> None:
    """What is stored under a buyer's slug must not pass to another company, nor be left with no vendor."""
    keys = {name_key(name) for name in names if name}
    for slug, buyer in catalog.buyers.items():
        if slug in catalog.sellers or buyer.cik in ciks or name_key(slug) not in keys:
            continue
        stored = (*Archive(home).documents(), *(row.record for row in Ledger(home).rows()))
        if any(getattr(item, "vendor", None) == slug for item in stored):
            raise InputError(
                f"{slug} already means {buyer.name} (CIK {buyer.cik}), whose figures you hold. "
                "Choose another slug and name."
            )


def revenue_members(home: Home, vendor: str) -> tuple[list[dict[str, object]], list[str]]:
    """Each line of revenue in the vendor's stored filings, and the filings that could not be read."""
    mapping = Mapping(load_catalog(home), vendor)
    faults: list[str] = []
    lines: dict[RevenueMember, list[Fact]] = {}
    for fact in _stored_facts(home, vendor, faults):
        if line := mapping.revenue_line(fact):
            lines.setdefault(line, []).append(fact)
    rows: list[dict[str, object]] = []
    for line, facts in sorted(lines.items()):
        latest = max(facts, key=lambda fact: (fact.end, fact.start))
        rows.append(
            {
                "member": line.member,
                "axis": line.axis,
                "metric": ", ".join(mapping.metrics_of(line.member)) or None,
                "first_period_end": min(fact.end for fact in facts),
                "period_start": latest.start,
                "period_end": latest.end,
                "value": float(latest.value),
                "currency": latest.unit,
            }
        )
    return rows, faults


def _stored_facts(home: Home, vendor: str, faults: list[str]) -> Iterator[Fact]:
    archive = Archive(home)
    for document in standing_documents(archive.documents(), Ledger(home).entries()):
        if (document.kind, document.vendor) == ("filing", vendor):
            try:
                yield from read_xbrl(archive.read(document)).facts
            except (UnreadableError, UnreadableDocumentError) as error:
                faults.append(f"{document.title}: {error}")


def map_member(home: Home, vendor: str, member: str, metric: str) -> tuple[str, Path]:
    """Gives the member's full name. It is preferred to any that the metric had before."""
    with FileLock(home.lock("catalog")):
        catalog = load_catalog(home)
        lines = [slug for slug, item in catalog.metrics.items() if item.kind == "flow" and not item.concepts]
        if metric not in lines:
            raise InputError(f"{metric!r} is not a line of revenue in the catalog.{_hint(metric, lines)}")
        known = [str(row["member"]) for row in revenue_members(home, vendor)[0]]
        matches = [
            name
            for name in known
            if member.casefold() in (name.casefold(), name.casefold().partition(":")[2])
        ]
        if not matches:
            raise InputError(
                f"No stored filing of {vendor} has the revenue member {member!r}.{_hint(member, known)} "
                f"`fabricscope vendor members {vendor}` lists them."
            )
        before = catalog.vendors[vendor].members.get(metric, ())
        members = list(dict.fromkeys([matches[0], *before]))
        return matches[0], _write(
            home, f"vendor-{vendor}-{metric}", f"vendors.{vendor}.members", {metric: members}
        )


def _hint(text: str, names: list[str]) -> str:
    return "".join(f" Did you mean {name}?" for name in get_close_matches(text, names, 1))


def _write(home: Home, name: str, table: str, entry: dict[str, object]) -> Path:
    # JSON's strings, numbers and lists are valid TOML, but for the one control character that JSON allows.
    lines = [f"{key} = {orjson.dumps(value).decode().replace(chr(127), '')}" for key, value in entry.items()]
    path = home.catalog / f"{name}.toml"
    write_atomically(path, "\n".join([f"[{table}]", *lines, ""]).encode())
    return path
