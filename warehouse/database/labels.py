"""The catalog's names, as they were when a warehouse was built."""

from collections.abc import Callable

import duckdb

from warehouse.figures.wording import tidied


def stored_labels(connection: duckdb.DuckDBPyConnection) -> Callable[[str], str]:
    """Gives what `Catalog.label` gave."""
    labels: dict[str, str] = dict(connection.execute("SELECT slug, name FROM raw.labels").fetchall())
    return lambda slug: labels.get(slug) or tidied(slug)
