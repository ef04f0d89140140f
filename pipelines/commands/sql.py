from typing import Annotated

import typer

from pipelines.console import Format, FormatOption, print_rows
from pipelines.load.rebuild import ensure_warehouse
from warehouse.errors import InputError
from warehouse.home.folder import Home

app = typer.Typer()


@app.command()
def sql(
    query: Annotated[str, typer.Argument(help="A DuckDB query. SHOW TABLES lists the views.")],
    style: FormatOption = Format.TABLE,
) -> None:
    """Query the warehouse, read-only."""
    import duckdb

    from warehouse.database.query import column_names, connect_apart, fetch

    with connect_apart(ensure_warehouse(Home.open())) as connection:
        try:
            if not connection.extract_statements(query):
                raise InputError('The query is empty. Try: fabricscope sql "SHOW TABLES"')
            rows = fetch(connection, query)
        except duckdb.Error as error:
            raise InputError(str(error)) from error
        print_rows(rows, style, column_names(connection))
