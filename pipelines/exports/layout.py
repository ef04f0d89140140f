"""The sheets of the Excel model, and their columns."""

from typing import NamedTuple

from pipelines.exports.sheets import Column, ModelSheet, end_columns

_MILLIONS = '"$"#,##0.0,,"M"'
_WHOLE = "#,##0"
_QUARTER, _VENDOR, _FABRIC = Column("Quarter", 10), Column("Vendor", 12), Column("Fabric", 13)
_LINE, _BASE = Column("Line", 28), Column("Base", 28)
_CURRENCY, _CHECK = Column("Currency", 11), Column("Check", 30)
_TRUST = Column("Status", 11), Column("Evidence", 12)
_SOURCE, _ID = Column("Source", 46), Column("Figure ID", 44)
_DOLLARS = end_columns("{}, USD", _MILLIONS, 13)
_MOVES = end_columns("Reconciled by, {}", _MILLIONS, 20)


class ModelSheets(NamedTuple):
    totals: ModelSheet
    lines: ModelSheet
    flows: ModelSheet
    assumptions: ModelSheet
    inputs: ModelSheet
    rates: ModelSheet
    bases: ModelSheet


def blank_layout() -> ModelSheets:
    shares = end_columns("Share {}", "0.0%", 12)
    return ModelSheets(
        ModelSheet(
            "Totals",
            "Buyer spend by quarter and fabric: the direct tier only.",
            [
                _QUARTER,
                _FABRIC,
                *_DOLLARS,
                Column("Provisional", 13),
                Column("Sellers left out", 52),
                *_TRUST,
                _CHECK,
                *_MOVES,
                _ID,
            ],
            frozen_columns=2,
        ),
        ModelSheet(
            "Who gets paid",
            "Each vendor's line: base × share ÷ exchange rate + the reconciliation's move, or as printed.",
            [
                *(_QUARTER, _VENDOR, _LINE, _FABRIC, Column("Tier", 10), *_DOLLARS, *_TRUST),
                *(Column("Network", 12), Column("Layer", 14), _BASE, *shares, _CURRENCY),
                *end_columns("{}, own currency", _WHOLE, 19),
                *_MOVES,
                *(_SOURCE, _ID),
            ],
            frozen_columns=3,
        ),
        ModelSheet(
            "Who keeps it",
            "Each direct line, split between its seller and the suppliers that the seller pays.",
            [_QUARTER, _VENDOR, _LINE, Column("Kept by", 16), _FABRIC, *_DOLLARS, *shares, _ID],
            frozen_columns=4,
        ),
        ModelSheet(
            "Assumptions",
            "The assumed shares, each with its dates and reason. Change them here.",
            [
                *(_VENDOR, Column("Share", 34), Column("Of", 28), Column("From", 9), Column("To", 9)),
                *end_columns("{}, %", "0.0#", 9),
                *(_CHECK, Column("Basis", 11), Column("Set on", 12), Column("Source", 32)),
                *(Column("Rationale", 100), Column("Figure ID", 24)),
            ],
            frozen_columns=2,
        ),
        ModelSheet(
            "Inputs",
            "The vendors' figures that the estimates rest on, each linked to its source.",
            [
                *(_QUARTER, _VENDOR, Column("Figure", 48), _CURRENCY),
                *end_columns("{}", _WHOLE, 17),
                _SOURCE,
                *(Column("Published", 12), *_TRUST, Column("As stated, or how it follows", 52), _ID),
            ],
            frozen_columns=2,
        ),
        ModelSheet(
            "Rates",
            "The exchange rates that are used.",
            [_QUARTER, _CURRENCY, Column("To one US dollar", 18, "0.0000"), Column("Source", 80)],
            frozen_columns=2,
        ),
        ModelSheet(
            "Bases",
            "Workings: each base, disclosed or filled in, less its printed lines. Fit scales its shares.",
            [
                *(_QUARTER, _VENDOR, _BASE, _CURRENCY, Column("Status", 11)),
                *end_columns("Base {}", _WHOLE, 17),
                *end_columns("Left {}", _WHOLE, 17),
                Column("All mids, %", 13, "0.0#"),
                Column("Unprinted, %", 14, "0.0#"),
                Column("Fit", 9, "0.0000"),
            ],
            frozen_columns=3,
        ),
    )
