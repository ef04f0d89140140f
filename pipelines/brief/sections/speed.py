"""The speed upgrade: what ships in volume, what sells, and what is promised next."""

from pipelines.brief.document import Section, Text, paragraph, phrase, section, series, shortened
from pipelines.brief.reader import BriefReader, event_note
from warehouse.database.query import Row
from warehouse.figures.wording import port_speed
from warehouse.records.grouping import grouped

_IN_VOLUME = """
FROM milestone_timeline CROSS JOIN raw.today
WHERE port_speed_gbps IS NOT NULL AND fabric IN ('ethernet', 'infiniband') AND earliest_on <= today
    AND stage IN ('volume', 'deployed') AND layer IN ('switch_system', 'platform', 'cpo')
QUALIFY row_number() OVER (PARTITION BY fabric ORDER BY port_speed_gbps DESC, latest_on, product) = 1
ORDER BY port_speed_gbps DESC, fabric
"""
"""A chip in volume is not yet a switch that an operator can buy."""
_BY_SPEED = """
SELECT *, TRY_CAST(rtrim(subject, 'g') AS INTEGER) AS gbps FROM market_figures
WHERE regexp_full_match(subject, '[0-9]{1,6}g') AND measure IN ('share', 'port_share', 'ports')
    AND is_current AND NOT is_forecast
"""
_SALES = f"""
FROM ({_BY_SPEED}) WHERE last_quarter > ?
QUALIFY row_number() OVER (
    PARTITION BY subject ORDER BY last_quarter DESC, first_quarter DESC, market, measure DESC
) = 1
ORDER BY gbps DESC LIMIT 2
"""
_SOLD_FASTER = f"""
FROM ({_BY_SPEED}) AS sold JOIN names ON (names.section, names.slug) = ('market', sold.market)
WHERE gbps > ? AND NOT list_has_any(string_split(coalesce(excludes, ''), '; '), [?, 'switches'])
"""
"""In a market that may count the fabric's switches."""
_PROMISED = """
FROM milestone_promises
WHERE state IN ('pending', 'overdue') AND port_speed_gbps >= ?
    AND layer IN ('switch_system', 'platform', 'switch_silicon', 'cpo')
ORDER BY state DESC, port_speed_gbps DESC, due_on, product
"""
_SOLD = {"share": "made up {} of sales", "port_share": "made up {} of ports", "ports": "shipped {}"}


def speed_upgrade(reader: BriefReader) -> Section:
    fastest = reader.rows(_IN_VOLUME)
    promise = reader.first(_PROMISED, fastest[0]["port_speed_gbps"] if fastest else 0)
    # Milestones have gaps, so sales at a higher speed leave a fabric's fastest unknown.
    known = [
        row
        for row in fastest
        if not reader.first(_SOLD_FASTER, row["port_speed_gbps"], reader.name(row["fabric"]))
    ]
    sales = reversed(reader.rows(_SALES, reader.quarters_back(4)))
    return section(
        "The speed upgrade",
        paragraph(
            _in_volume(reader, known) if known or not fastest else None,
            *(
                _sales(reader, rows)
                for rows in grouped(sales, lambda r: (r["publisher"], r["market"])).values()
            ),
            _promise(promise) if promise else None,
            lead=_lead(reader, known),
        ),
    )


def _lead(reader: BriefReader, fastest: list[Row]) -> str | None:
    if len(fastest) < 2:
        return None
    if fastest[0]["port_speed_gbps"] == fastest[1]["port_speed_gbps"]:
        return "The fabrics are level on speed."
    return f"{reader.name(fastest[0]['fabric'])} is ahead on speed."


def _in_volume(reader: BriefReader, fastest: list[Row]) -> Text:
    if not fastest:
        return ("No switch is on record as shipping in volume.",)
    speeds = [f"{port_speed(row['port_speed_gbps'])} on {reader.name(row['fabric'])}" for row in fastest]
    notes = [
        event_note(
            f"{row['organisation']}, {row['product']}: {reader.noun(row['stage'])}, {row['date']}.", row
        )
        for row in fastest
    ]
    if len(fastest) == 1:
        name, speed = reader.name(fastest[0]["fabric"]), port_speed(fastest[0]["port_speed_gbps"])
        return f"{name}'s fastest switches in volume or in service run at {speed}.", *notes
    return f"The fastest switches in volume or in service run at {' and '.join(speeds)}.", *notes


def _sales(reader: BriefReader, rows: list[Row]) -> Text:
    """What one firm says of one market."""
    publisher, clauses = reader.name(rows[0]["publisher"]), []
    for row in rows:
        template = _SOLD[row["measure"]].replace(" of ", " " if row["words"] == "most" else " of ")
        speed = port_speed(row["gbps"])
        clauses.append(phrase("{} {} in {}", speed, phrase(template, reader.cite(row)), row["period"]))
    market = reader.noun(rows[0]["market"]).removesuffix(f" ({publisher})")
    return phrase("In {}, {} says {}.", market, publisher, series(clauses))


def _promise(row: Row) -> Text:
    speed = port_speed(row["port_speed_gbps"])
    what = f"{shortened(row['organisation'])}'s {speed} {shortened(row['product'])}"
    when = f"is promised for {row['date']}" if row["state"] == "pending" else f"was due in {row['date']}"
    return f"{what} {when}.", event_note(f"{row['organisation']}, {row['product']} {when}.", row)
