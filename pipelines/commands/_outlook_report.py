"""What `outlook` prints."""

from collections.abc import Callable, Sequence

from duckdb import DuckDBPyConnection

from pipelines.console import Format, print_rows, say
from warehouse.database.labels import stored_labels
from warehouse.database.query import Row, fetch
from warehouse.figures.wording import amount, ranged
from warehouse.guidance.rules import METHODS
from warehouse.home.folder import Home
from warehouse.outlook import reading
from warehouse.outlook.reading import miss, signed_pct
from warehouse.records.grouping import grouped

_OWN = "WHERE coalesce(vendor = ?, true)"


def _range(row: Row) -> str:
    return ranged(row["mid_usd"], row["low_usd"], row["high_usd"])


def _status(row: Row) -> str:
    """Of a quarter, or of a year."""
    projected = row.get("projected_quarters", 1)
    is_year = "Q" not in str(row.get("period") or row.get("quarter") or "")
    return f"projected in {projected} of 4 quarters" if is_year and projected < 4 else str(row["status"])


def _money(row: Row, column: str) -> str | None:
    return None if row[column] is None else amount(row[column], row["currency"], 4)


class Report:
    def __init__(self, connection: DuckDBPyConnection, style: Format, vendor: str | None) -> None:
        self._connection, self._style, self._vendor = connection, style, vendor
        self._name = stored_labels(connection)

    def _rows(self, sql: str, *parameters: object) -> list[Row]:
        return fetch(self._connection, sql, parameters)

    def _print(self, rows: Sequence[Row], readable: Callable[[Row], Row], empty: str) -> None:
        print_rows([readable(row) for row in rows] if self._style is Format.TABLE else rows, self._style)
        if not rows:
            say(empty)

    def _also(self, title: str, rows: Sequence[Row]) -> None:
        """A second table, which CSV and JSON have no room for."""
        if rows and self._style is Format.TABLE:
            print(f"\n{title}")
            print_rows(rows, self._style)

    def _line(self, row: Row) -> str:
        return f"{self._name(row['vendor'])}: {self._name(row['metric'])}"

    def warn(self) -> None:
        for row in self._rows(reading.WARNINGS):
            if self._vendor is None or row["vendor"] in (None, self._vendor):
                say(row["detail"])

    def _say_score(self) -> None:
        for score in self._rows(reading.SCORE):
            say(f"{reading.score_sentence(score)} {reading.UNTESTED}")

    def spend(self, scenario: str, by: str) -> None:
        rows, name = self._rows(reading.SPEND, scenario, by), self._name
        say(f"Projected buyer spend, {scenario} scenario, by calendar {by}")
        fabrics = grouped((row for row in rows if row["cut"] != "seller"), lambda row: row["period"])
        readable = [
            {by: period, "status": _status(whole), "all fabrics": _range(whole)}
            | {name(row["part"]): amount(row["mid_usd"]) for row in parts}
            for period, (whole, *parts) in fabrics.items()
        ]
        print_rows(readable if self._style is Format.TABLE else rows, self._style)
        sellers = grouped((row for row in rows if row["cut"] == "seller"), lambda row: row["part"])
        self._also(
            "By seller, projected",
            [
                {"seller": name(seller)} | {row["period"]: _range(row) for row in own}
                for seller, own in sellers.items()
            ],
        )
        self._also(
            "The next revenue that each vendor has guided",
            [
                {
                    "vendor": name(row["vendor"]),
                    "period": row["fiscal_period"],
                    "guidance": row["guidance"],
                    "projected": _range(row),
                }
                for row in (self._rows(reading.NEXT_REVENUE, scenario) if by == "quarter" else ())
            ],
        )
        say(reading.RANGES if rows else reading.NO_OUTLOOK)
        self._say_score()

    def lines(self, scenario: str, by: str) -> None:
        def readable(row: Row) -> Row:
            cells = {"line": self._name(row["metric"]), by: str(row[by])}
            cells |= {"fiscal": row["fiscal_period"]} if by == "quarter" else {}
            cells |= {"projected": _range(row)}
            cells |= {"from": METHODS[row["method"]]} if by == "quarter" else {"status": _status(row)}
            return cells | {"figure_id": row["figure_id"]}

        whose = self._name(str(self._vendor))
        say(f"{whose}, projected in US dollars, {scenario} scenario, by calendar {by}")
        empty = f"{whose} has no projected {by}: that needs its guidance, or a money line."
        self._print(self._rows(reading.LINES[by], scenario, self._vendor), readable, empty)

    def backtest(self) -> None:
        self._say_score()
        self._print(
            self._rows(f"FROM outlook_backtest {_OWN} ORDER BY vendor, metric, quarter", self._vendor),
            lambda row: {
                "line": self._line(row),
                "period": row["fiscal_period"],
                "actual": _money(row, "actual"),
                "projected": _money(row, "projected"),
                "our miss": miss(row, "projected"),
                "guidance's": miss(row, "guided"),
                "the trend's": miss(row, "trend"),
                "past guides": row["past_guides"],
            },
            "No guided quarter has been reported yet.",
        )
        self._also(
            "Each vendor's record against the middle of its guidance",
            [
                {
                    "line": self._line(row),
                    "beat": f"{row['beats']} of {row['guides']}",
                    **{end: signed_pct(row[f"{end}_pct"]) for end in ("least", "most")},
                    "usual beat": signed_pct(row["usual_beat_pct"]),
                }
                for row in self._rows(f"FROM guidance_record {_OWN} ORDER BY vendor, metric", self._vendor)
            ],
        )

    def estimates(self) -> None:
        self._print(
            self._rows(f"FROM outlook_vs_estimates {_OWN}", self._vendor),
            lambda row: {
                "line": self._line(row),
                "period": row["fiscal_period"],
                "set": row["estimate_set"],
                **{side: _money(row, side) for side in ("guided", "projected", "estimated", "actual")},
                "gap": signed_pct(row["gap_pct"]),
            },
            "Nothing is guided or estimated. Add estimates with `fabricscope ingest FILE --estimates SET`.",
        )
        say(reading.GAPS)

    def forecasts(self) -> None:
        self._print(
            self._rows(reading.FORECASTS),
            lambda row: {
                "firm": self._name(row["publisher"]),
                "market": self._name(row["market"]),
                "what": f"{row['subject_name']}, {self._name(row['measure']).lower()}",
                "period": row["period"],
                "published": row["published_on"],
                "their forecast": row["words"],
                "our projection": ranged(
                    row["projected"], row["projected_low"], row["projected_high"], row["unit"]
                ),
            },
            reading.NO_FORECASTS,
        )

    def capex(self) -> None:
        self._print(
            self._rows("FROM capex_intensity ORDER BY quarter"),
            lambda row: {
                "quarter": row["quarter"],
                "status": "projected" if row["is_projected"] else "past",
                "capex": amount(row["capex_usd"]),
                "buyers": row["buyers"],
                "network spend": amount(row["network_usd"]),
                "index": amount(row["network_pct"], "percent"),
            },
            reading.NO_CAPEX,
        )
        say(reading.INDEX)


def print_ranking(home: Home, seller: str, year: int, style: Format) -> None:
    from pipelines.load.gather import gather
    from warehouse.money.quarters import estimate_money
    from warehouse.outlook.driver_trials import DriverEnds, swing_rows
    from warehouse.settle.vendors.settle import settle_vendors

    inputs = gather(home)
    money = estimate_money(inputs, settle_vendors(inputs), ranges=False)
    swings, name = DriverEnds(inputs, money).ranking(seller, year), inputs.catalog.label
    say(f"{name(seller)}'s money lines in {year}, projected: one driver at a time, from its low to its high.")
    readable = [
        {
            "driver": name(swing.driver),
            "at its low": amount(swing.at_low_usd),
            "at its mid": amount(swing.at_mid_usd),
            "at its high": amount(swing.at_high_usd),
            "swing": amount(swing.swing_usd),
        }
        for swing in swings
    ]
    print_rows(readable if style is Format.TABLE else swing_rows(seller, year, swings), style)
    if not swings:
        say("No driver moves it.")
