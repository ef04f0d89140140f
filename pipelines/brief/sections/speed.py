"""Where the speed upgrade stands: what ships, what sells and what is promised."""

from pipelines.brief.document import Bullets, Paragraph, Section, Text, paragraph, phrase, section, series
from pipelines.brief.reader import NOT_DISCLOSED, BriefReader, event_note
from warehouse.database.query import Row
from warehouse.figures.wording import inside_a_sentence, listed, port_speed

_FABRICS = ("ethernet", "infiniband")
_IN_VOLUME = ("volume", "deployed")
_SWITCHES = """
FROM milestone_timeline CROSS JOIN raw.today
WHERE port_speed_gbps IS NOT NULL AND layer IN ('switch_system', 'platform', 'switch_silicon', 'cpo')
    AND (stage = 'expected' OR earliest_on <= today)
ORDER BY latest_on, product
"""
_SALES = """
FROM market_figures
WHERE regexp_full_match(subject, '[0-9]{1,6}g') AND measure IN ('share', 'port_share', 'ports')
    AND is_current AND NOT is_forecast
QUALIFY row_number() OVER (
    PARTITION BY subject, measure ORDER BY last_quarter DESC, first_quarter DESC, market
) = 1
ORDER BY CAST(rtrim(subject, 'g') AS INTEGER), measure
"""
_MOST_PRODUCTS = 5


def speed_upgrade(reader: BriefReader) -> Section:
    events = reader.rows(_SWITCHES)
    # A chip in volume is not yet a switch that an operator can buy.
    sold = [row for row in events if row["stage"] in _IN_VOLUME and row["layer"] != "switch_silicon"]
    fastest = {
        fabric: max(rows, key=lambda row: row["port_speed_gbps"])
        for fabric in _FABRICS
        if (rows := [row for row in sold if row["fabric"] == fabric])
    }
    top = max((row["port_speed_gbps"] for row in events), default=0)
    shown = {row["product_key"] for row in fastest.values()}
    others = [row for row in events if row["port_speed_gbps"] == top and row["product_key"] not in shown]
    products = [
        *(_product(reader, [row]) for row in fastest.values()),
        *_progress(reader, others)[:_MOST_PRODUCTS],
    ]
    sales: list[str | Text] = [_sales(reader, row) for row in reader.rows(_SALES)]
    return section(
        "Where the speed upgrade stands",
        paragraph(*(sales or [f"Sales by port speed are {NOT_DISCLOSED}."]), lead=_lead(reader, fastest)),
        Bullets(products) if products else None,
    )


def _lead(reader: BriefReader, fastest: dict[str, Row]) -> str:
    if not fastest:
        return "No switch is on record as shipping in volume."
    speeds = [
        f"{port_speed(row['port_speed_gbps'])} on {reader.name(fabric)}" for fabric, row in fastest.items()
    ]
    return f"The fastest switches in volume or in service run at {listed(speeds)}."


def _event(reader: BriefReader, row: Row) -> Text:
    link = {"expected": "for", "volume": "from"}.get(
        row["stage"], "on" if row["date"].count("-") == 2 else "in"
    )
    when = f"{inside_a_sentence(reader.name(row['stage']))} {link} {row['date']}"
    remark = f" {row['note']}" if row["note"] else ""
    return when, event_note(f"{row['organisation']}, {row['product']}: {when}.{remark}", row)


def _product(reader: BriefReader, events: list[Row], *, overdue: bool = False) -> Paragraph:
    row = events[-1]
    name = f"{row['product']} ({row['organisation']}, {port_speed(row['port_speed_gbps'])})"
    steps = series([_event(reader, event) for event in events])
    return Paragraph(phrase("{}: {}{}.", name, steps, ", which is overdue" if overdue else ""))


def _progress(reader: BriefReader, events: list[Row]) -> list[Paragraph]:
    """Each product's latest step and its open promise, the most recent products first."""
    promises = reader.rows("FROM milestone_promises WHERE state IN ('pending', 'overdue')")
    still_open = {(row["organisation"], row["product"], row["date"]) for row in promises}
    items = []
    for key in dict.fromkeys(row["product_key"] for row in reversed(events)):
        own = [row for row in events if row["product_key"] == key]
        done = [row for row in own if row["stage"] != "expected"]
        promised = [
            row
            for row in own
            if row["stage"] == "expected" and (row["organisation"], row["product"], row["date"]) in still_open
        ]
        if done or promised:
            overdue = any(row["latest_on"] < row["today"] for row in promised[-1:])
            items.append(_product(reader, [*done[-1:], *promised[-1:]], overdue=overdue))
    return items


def _sales(reader: BriefReader, row: Row) -> Text:
    speed, publisher = port_speed(int(row["subject"][:-1])), reader.name(row["publisher"])
    market = reader.name(row["market"]).removesuffix(f" ({publisher})")
    what = {"share": "was {} of sales", "port_share": "was {} of ports", "ports": "shipped {}"}[
        row["measure"]
    ]
    return phrase(
        "In {}, {} {} ({}: {}).", row["period"], speed, phrase(what, reader.cite(row)), publisher, market
    )
