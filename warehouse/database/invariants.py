"""What must hold of a new warehouse before it replaces the last."""

import duckdb

from warehouse.database.views import View
from warehouse.errors import FabricscopeError


def require_comments(view: View, columns: list[str]) -> None:
    if uncommented := [name for name in columns if name not in view.column_comments]:
        raise _broken(f"the column {view.name}.{uncommented[0]} has no comment")


def require_unique_key(view: View, connection: duckdb.DuckDBPyConnection) -> None:
    key = ", ".join(f'"{name}"' for name in view.key)
    twice = connection.execute(
        f"SELECT {key} FROM warehouse.{view.name} GROUP BY ALL HAVING count(*) > 1 LIMIT 1"
    ).fetchall()
    if twice:
        raise _broken(f"{view.name} has more than one row for {twice[0]}")


def require_ordered_ranges(connection: duckdb.DuckDBPyConnection) -> None:
    disordered = connection.execute(
        "SELECT figure_id FROM warehouse.raw.figures "
        "WHERE value IS NULL OR greatest(low - value, value - high) > 1e-9 * greatest(abs(value), 1)"
    ).fetchone()
    if disordered:
        raise _broken(f"the figure {disordered[0]} lies outside its own range")


def require_every_row(connection: duckdb.DuckDBPyConnection, rows: dict[str, int]) -> None:
    # The size is exact for a table from which nothing was deleted.
    sizes = dict(connection.execute("SELECT table_name, estimated_size FROM duckdb_tables()").fetchall())
    for name, count in rows.items():
        if sizes[name] != count:
            raise _broken(f"the file holds {sizes[name]:,} of the {count:,} rows of raw.{name}")


def _broken(invariant: str) -> FabricscopeError:
    return FabricscopeError(f"The new warehouse is unsound, so the last one stands: {invariant}.")
