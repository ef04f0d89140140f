"""For maintainers: the reference of views and columns, from the comments in a built warehouse.

python -m pipelines.maintenance.view_reference > docs/views.md
"""

from itertools import groupby
from pathlib import Path

from pipelines.load.rebuild import ensure_warehouse
from warehouse.database.query import query
from warehouse.home.folder import Home

_COLUMNS = """
SELECT views.view_name, views.comment AS about, columns.column_name, columns.data_type, columns.comment
FROM duckdb_views() AS views
JOIN duckdb_columns() AS columns ON columns.table_oid = views.view_oid
WHERE NOT views.internal
ORDER BY views.view_name, columns.column_index
"""


def reference(warehouse: Path) -> str:
    views = [
        (view, list(rows)) for view, rows in groupby(query(warehouse, _COLUMNS), lambda row: row["view_name"])
    ]
    lines = [
        "# Views and columns",
        "",
        "Generated from the warehouse's comments by `make reference`. [sql.md](sql.md) has examples.",
        "",
        " · ".join(f"[{view}](#{view})" for view, _ in views),
    ]
    for view, rows in views:
        lines += ["", f"## {view}", "", rows[0]["about"], "", "| Column | Type | Meaning |", "|---|---|---|"]
        lines += [
            f"| `{row['column_name']}` | {row['data_type'].lower()} | {row['comment']} |" for row in rows
        ]
    return "\n".join([*lines, ""])


if __name__ == "__main__":
    print(reference(ensure_warehouse(Home.open())), end="")
