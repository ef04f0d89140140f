"""What NVIDIA earns either way: the one vendor that sells both fabrics."""

from pipelines.brief.document import Section, Text, paragraph, phrase, section, series
from pipelines.brief.reader import NOT_DISCLOSED, BriefReader
from warehouse.database.query import Row
from warehouse.figures.movement import movement
from warehouse.records.periods import quarter_index, quarter_label

VENDOR = "nvidia"
_FABRICS = ("ethernet", "infiniband", "nvlink")
_NETWORKING = """
SELECT levels.*, coalesce(breaks.comparable, true) AS comparable
FROM vendor_quarterly AS levels LEFT JOIN series_breaks AS breaks USING (vendor, metric, quarter)
WHERE vendor = ? AND metric = 'networking_revenue' ORDER BY quarter
"""
_QUARTERS_CHARTED = 8
_MOVED = {
    "rose": "rose to {}, from {} the quarter before",
    "fell": "fell to {}, from {} the quarter before",
    "unchanged": "was {}, level with {} the quarter before",
    "unclear": "was {}, with no clear change from {} the quarter before",
}


def what_nvidia_earns(reader: BriefReader) -> Section:
    levels = {row["quarter"]: row for row in reader.rows(_NETWORKING, VENDOR)}
    sold = reader.rows(
        "FROM who_gets_paid WHERE vendor = ? AND quarter = ? AND mid_usd IS NOT NULL ORDER BY mid_usd DESC",
        VENDOR,
        reader.quarter,
    )
    lines = [row for row in sold if row["fabric"] in _FABRICS]
    newest = max(levels, default=None)
    later = newest if newest and newest > (reader.quarter or "") else None
    return section(
        "What NVIDIA earns either way",
        paragraph(
            _networking(reader, levels, reader.quarter) if reader.quarter else None,
            _split(reader, lines),
            _kept(reader),
            lead=_lead(reader, lines),
        ),
        paragraph(
            later and _networking(reader, levels, later),
            later
            and reader.quarter
            and f"Our estimates stay on {reader.quarter}: later ones are provisional.",
        ),
        reader.chart(
            "columns",
            "NVIDIA's networking revenue, by calendar quarter",
            [(quarter, None, row) for quarter, row in levels.items()][-_QUARTERS_CHARTED:],
        ),
    )


def _lead(reader: BriefReader, lines: list[Row]) -> str:
    by_fabric = {row["fabric"]: reader.figure(row["figure_id"]) for row in reversed(lines)}
    if not {"ethernet", "infiniband"} <= set(by_fabric):
        return "What NVIDIA earns on each fabric is unknown."
    more = {
        "rose": "and more on Ethernet than on InfiniBand",
        "fell": "and more on InfiniBand than on Ethernet",
    }.get(movement(by_fabric["infiniband"], by_fabric["ethernet"]))
    if more is None:
        return "NVIDIA is paid on both fabrics; the ranges overlap, so which pays more is open."
    estimated = any(figure.status == "estimated" for figure in by_fabric.values())
    return f"NVIDIA is paid on both fabrics, {more}{', by our estimate' if estimated else ''}."


def _networking(reader: BriefReader, levels: dict[str, Row], quarter: str) -> Text:
    if not (row := levels.get(quarter)):
        return phrase("Its networking revenue for {} is {}.", quarter, NOT_DISCLOSED)
    period = f"{quarter} (its {row['fiscal_period']})"
    if row["status"] == "estimated":
        template = "Its networking revenue for {} is not disclosed; we estimate {}."
        return phrase(template, period, reader.cite(row))
    level = phrase("was {}", reader.cite(row))
    before = levels.get(quarter_label(quarter_index(quarter) - 1))
    if (
        before
        and row["comparable"]
        and before["status"] != "estimated"
        and before["currency"] == row["currency"]
    ):
        moved = movement(reader.figure(before["figure_id"]), reader.figure(row["figure_id"]))
        level = phrase(_MOVED[moved], reader.cite(row), reader.cite(before))
    bridged = f" The {quarter} level itself is not disclosed: it follows from a stated rate."
    return phrase(
        "In {} its networking revenue {}.{}", period, level, bridged if row["status"] == "bridged" else ""
    )


def _split(reader: BriefReader, lines: list[Row]) -> Text:
    def amounts(rows: list[Row]) -> Text:
        return series([phrase("{} from {}", reader.cite(row), _product(reader, row)) for row in rows])

    printed = [row for row in lines if row["status"] != "estimated"]
    guessed = [row for row in lines if row["status"] == "estimated"]
    if not guessed:
        return phrase("It reported {}.", amounts(printed)) if printed else ()
    if not printed:
        return phrase("The split by fabric is not disclosed; we estimate {}.", amounts(guessed))
    return phrase(
        "It reported {}. The rest is not disclosed; we estimate {}.", amounts(printed), amounts(guessed)
    )


def _product(reader: BriefReader, row: Row) -> str:
    product, fabric = reader.name(row["line"]).removesuffix(" revenue"), reader.name(row["fabric"])
    return product if fabric in product else f"{fabric} ({product})"


def _kept(reader: BriefReader) -> Text:
    rows = reader.rows(
        "FROM who_keeps_it WHERE keeper = ? AND quarter = ? AND fabric IN ('ethernet', 'infiniband') "
        "ORDER BY fabric",
        VENDOR,
        reader.quarter,
    )
    kept = [phrase("{} on {}", reader.cite(row), reader.name(row["fabric"])) for row in rows]
    return (
        phrase("After what we assume it passes on to suppliers, it keeps {}.", series(kept)) if kept else ()
    )
