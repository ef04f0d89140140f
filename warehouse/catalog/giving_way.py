"""Entries that ship now, but that a user may have defined first, give way to the user's.

It works on the raw tables, before the user's are laid over the shipped ones, and changes both.
"""

from typing import Any

from warehouse.records.fields import name_key

Table = dict[str, Any]
StandIns = dict[str, dict[str, str | None]]
"""By section, a shipped slug to the user's entry for the same thing. None if theirs is another thing."""

_READ_TOGETHER = {
    "metrics": ("metrics",),
    "markets": ("markets",),
    "publishers": ("publishers", "vendors"),
    "vendors": ("vendors", "groups", "publishers"),
}
"""Each section, with those whose names a reader could take for its own."""


def give_way(shipped: Table, own: Table) -> StandIns:
    stand_ins: StandIns = {section: {} for section in _READ_TOGETHER}
    for section, rivals in _READ_TOGETHER.items():
        for slug in shipped["later"][section]:
            entry, theirs = shipped[section][slug], _entries(own, section)
            # An entry with no name only amends the shipped one.
            defined = {key: item for key, item in theirs.items() if key != slug or "name" in item}
            taken = _spellings(defined).union(*(_spellings(_entries(own, other)) for other in rivals[1:]))
            twin = _same_company(slug, entry, defined, shipped) if section == "vendors" else None
            if not twin and taken.isdisjoint(map(name_key, (slug, entry["name"]))):
                _give_up_spellings(entry, taken)
                continue
            del shipped[section][slug]
            if slug not in defined:
                own.get(section, {}).pop(slug, None)
            if twin:
                stand_ins[section][slug] = twin if _inherit(defined[twin], entry, own) else None
            else:
                is_alike = slug in defined and section != "vendors" and _is_alike(defined[slug], entry)
                stand_ins[section][slug] = slug if is_alike else None
        if section == "metrics":
            _forget_metrics(shipped, {slug for slug, theirs in stand_ins[section].items() if not theirs})
    return stand_ins


def _entries(own: Table, section: str) -> dict[str, Table]:
    """Whatever is not a table is left for the catalog's own check to name."""
    tables = own.get(section)
    return {k: v for k, v in tables.items() if isinstance(v, dict)} if isinstance(tables, dict) else {}


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _spellings(entries: dict[str, Table]) -> set[str]:
    return {
        name_key(name)
        for slug, entry in entries.items()
        for name in (slug, entry.get("name"), entry.get("ticker"), *_listed(entry.get("aliases")))
        if isinstance(name, str)
    }


def _give_up_spellings(entry: Table, taken: set[str]) -> None:
    entry["aliases"] = [alias for alias in entry.get("aliases", ()) if name_key(alias) not in taken]
    if name_key(entry.get("ticker", "")) in taken:
        entry.pop("ticker", None)


def _same_company(slug: str, entry: Table, defined: dict[str, Table], shipped: Table) -> str | None:
    """The user's vendor with this CIK, or else one with no CIK that is called by one of its names."""
    for key, item in defined.items():
        if str(entry["cik"]) in map(str, (item.get("cik"), *_listed(item.get("former_ciks")))):
            return key
    names = _spellings({slug: entry})
    for key, item in defined.items():
        is_new = key == slug or key not in shipped["vendors"]
        if is_new and "cik" not in item and name_key(str(item.get("name"))) in names:
            return key
    return None


def _inherit(theirs: Table, buyer: Table, own: Table) -> bool:
    """Make the user's vendor the buyer too, unless it counts in other years or another currency."""
    calendar, concepts = theirs.get("calendar", buyer["calendar"]), theirs.get("concepts", {})
    if not (isinstance(calendar, dict) and isinstance(concepts, dict)):
        return False
    years = [
        (item.get("year_end_month", 12), item.get("name_offset", 0)) for item in (calendar, buyer["calendar"])
    ]
    if years[0] != years[1] or theirs.get("currency", "USD") != buyer.get("currency", "USD"):
        return False
    mapped = {slug for slug, metric in _entries(own, "metrics").items() if metric.get("concepts")}
    inherited = {metric: names for metric, names in buyer["concepts"].items() if metric not in mapped}
    theirs.update(calendar=calendar, concepts=inherited | concepts, role=theirs.get("role", "both"))
    return True


def _is_alike(theirs: Table, entry: Table) -> bool:
    """Of two metrics, markets or publishers with one slug."""
    defaults = {"kind": "flow", "signed": False, "publisher": None}
    return all(theirs.get(key, default) == entry.get(key, default) for key, default in defaults.items())


def _forget_metrics(shipped: Table, metrics: set[str]) -> None:
    """Nothing that ships may read a filing or a call into a metric that is gone, or means something else."""
    concepts = (vendor.get("concepts", {}) for vendor in shipped["vendors"].values())
    for table in (*concepts, *shipped["prose"]["vendor_lines"].values()):
        for metric in metrics:
            table.pop(metric, None)
