"""The SEC's company facts: every standard fact of one company, with no segment or product line."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

import msgspec

from pipelines.readers.errors import UnreadableError
from pipelines.readers.sec.facts import Fact, Filing


@dataclass(frozen=True)
class CompanyFacts:
    cik: int | None
    """None for a reply with no facts, which does not say whose it is."""
    company: str
    filings: list[Filing]
    problems: list[str]


class _Reply(msgspec.Struct):
    facts: dict[str, dict[str, msgspec.Raw]]
    """Left as bytes: a filer has hundreds of concepts, and decoding them all would be most of the work."""
    cik: int | str | None = None
    company: str | None = msgspec.field(default=None, name="entityName")


class _Concept(msgspec.Struct):
    units: dict[str, list[Any]] = msgspec.field(default_factory=dict)


def read_company_facts(content: bytes, concepts: Iterable[str]) -> CompanyFacts:
    """Only the named concepts, such as `us-gaap:Revenues`, are read."""
    try:
        reply = msgspec.json.decode(content.removeprefix(b"\xef\xbb\xbf"), type=_Reply)
        return _read(reply, concepts)
    except (msgspec.ValidationError, RecursionError) as error:
        raise UnreadableError(f"it does not have the shape of the SEC's company facts ({error})") from error
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise UnreadableError(f"it is not valid JSON, and may be cut off: {error}") from error


def _read(reply: _Reply, concepts: Iterable[str]) -> CompanyFacts:
    if reply.cik is not None and not re.fullmatch(r"[0-9]{1,10}", str(reply.cik)):
        raise UnreadableError(f"its CIK is {reply.cik!r}, which is not a filer's number")
    cik, company = None if reply.cik is None else int(reply.cik), reply.company or ""
    filings: dict[str, Filing] = {}
    problems: list[str] = []
    for concept in concepts:
        taxonomy, _, name = concept.partition(":")
        encoded = reply.facts.get(taxonomy, {}).get(name, b"{}")
        for unit, rows in msgspec.json.decode(encoded, type=_Concept).units.items():
            for row in rows:
                try:
                    fact = _fact(concept, unit, row)
                    if row["accn"] not in filings:
                        filings[row["accn"]] = _filing(cik or 0, company, row)
                    filings[row["accn"]].facts.append(fact)
                except (KeyError, TypeError, ValueError, ArithmeticError) as error:
                    problems.append(f"{concept}: a fact is incomplete or malformed ({error!r})")
    return CompanyFacts(cik, company, list(filings.values()), problems)


def _fact(concept: str, unit: str, row: dict[str, Any]) -> Fact:
    start = date.fromisoformat(row["start"]) if "start" in row else None
    if not isinstance(row["val"], int | float):
        raise TypeError("val is not a number")
    return Fact(concept, start, date.fromisoformat(row["end"]), (), unit, Decimal(str(row["val"])), None)


def _filing(cik: int, company: str, row: dict[str, Any]) -> Filing:
    # `fy` describes the filing, not the fact, and `frame` moves from copy to copy: facts go by their dates.
    year = row.get("fy")
    return Filing(
        cik,
        company,
        str(row["form"]),
        fiscal_year=year if isinstance(year, int) and 0 < year < 10_000 else None,
        accession=str(row["accn"]),
        filed_on=date.fromisoformat(row["filed"]),
    )
