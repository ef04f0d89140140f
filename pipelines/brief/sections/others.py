"""Who else is paid: the other sellers, and the suppliers inside their products."""

from pipelines.brief.document import BriefTable, Section, Text, paragraph, phrase, section, series
from pipelines.brief.reader import NOT_DISCLOSED, BriefReader
from pipelines.brief.sections.nvidia import VENDOR
from warehouse.database.query import Row

_LINES = (
    "FROM who_gets_paid WHERE vendor <> ? AND quarter = ? AND NOT is_pool "
    "ORDER BY tier, mid_usd DESC NULLS LAST, vendor"
)
_RANKS = """
FROM market_figures
WHERE market = 'ai_backend_ethernet_switch' AND measure = 'rank' AND is_current AND NOT is_forecast
QUALIFY rank() OVER (ORDER BY last_quarter DESC, first_quarter DESC, publisher) = 1
ORDER BY low, high, subject
"""
_TIERS = {"direct": "To operators", "upstream": "To other sellers"}


def who_else_is_paid(reader: BriefReader) -> Section:
    title = "Who else is paid"
    lines = reader.rows(_LINES, VENDOR, reader.quarter)
    if not lines:
        return section(title, paragraph(f"Other vendors' revenue is {NOT_DISCLOSED}.", _ranks(reader)))
    counted = [row for row in lines if row["mid_usd"] is not None]
    rows = [
        (
            reader.name(row["vendor"]),
            _product(reader, row),
            reader.name(row["fabric"]),
            _TIERS[row["tier"]],
            phrase("{}{}", reader.cite(row), ", unconverted" if row["is_unconverted"] else ""),
        )
        for row in lines
    ]
    guessed = sum(row["status"] == "estimated" for row in lines)
    how_many = "All of these amounts are" if guessed == len(lines) else f"Of these amounts, {guessed} are"
    return section(
        title,
        paragraph(
            f"{how_many} our estimates: a disclosed figure times assumed shares." if guessed else None,
            "They have no total, because a supplier's sale is inside a seller's.",
            _ranks(reader),
            lead=" ".join(filter(None, (_largest(reader, counted, tier) for tier in _TIERS))),
        ),
        BriefTable(("Vendor", "Line", "Fabric", "Sold", str(reader.quarter)), rows, first_number=4),
        reader.chart(
            "rows",
            f"Revenue from AI networks in {reader.quarter}, NVIDIA aside",
            [
                (f"{reader.name(row['vendor'])}: {_product(reader, row)}", row["fabric"], row)
                for row in counted
            ],
        ),
    )


def _product(reader: BriefReader, row: Row) -> str:
    return reader.name(row["line"]).removesuffix(" revenue")


def _largest(reader: BriefReader, lines: list[Row], tier: str) -> str | None:
    rows = [row for row in lines if row["tier"] == tier]
    if not rows:
        return None
    first = rows[0]
    close = any(row["vendor"] != first["vendor"] and row["high_usd"] > first["low_usd"] for row in rows)
    among = "among the other sellers that we count" if tier == "direct" else "among suppliers"
    doubt = ", though the ranges overlap" if close else ""
    return f"{reader.name(first['vendor'])} has the largest line {among}{doubt}."


def _ranks(reader: BriefReader) -> Text:
    rows = reader.rows(_RANKS)
    if not rows:
        return ()
    places = series([phrase("{} {}", row["subject_name"], reader.cite(row)) for row in rows])
    publisher, period = reader.name(rows[0]["publisher"]), rows[0]["period"]
    return phrase("In AI back-end Ethernet switches for {}, {} ranks {}.", period, publisher, places)
