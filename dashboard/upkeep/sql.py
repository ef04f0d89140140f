"""A read-only query box, with the schema beside it."""

import streamlit as st

from dashboard import data, ui
from dashboard.ui.downloads import export_buttons
from dashboard.upkeep.sql_examples import EXAMPLES
from warehouse.database.sandbox import LIMITS, Answer, run_sandboxed
from warehouse.errors import FabricscopeError

ROWS_SHOWN = 200
LONGEST_CELL = 500
FIRST_EXAMPLE = next(iter(EXAMPLES.values()))


def _run(sql: str) -> Answer:
    return run_sandboxed(data.home().warehouse, sql)


def _ask(sql: str | None = None) -> None:
    st.query_params["q"] = st.session_state["sql"] if sql is None else sql


def _cell(column: str, value: object) -> object:
    if value is None:
        return ui.small("null")
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 10_000 else f"{value:.6g}"
    text = str(value)
    if column.endswith("_id") and data.figure(text):
        return ui.page_link(text, "figure", id=text)
    if column.endswith("url"):
        return ui.link(text, text)
    return text if len(text) <= LONGEST_CELL else f"{text[:LONGEST_CELL]}…"


def _result(sql: str) -> None:
    try:
        answer = data.per_build(_run)(sql) if sql in EXAMPLES.values() else _run(sql)
    except FabricscopeError as error:
        reason, _, place = str(error).partition("\n")
        st.error(ui.plain(reason), icon=":material/block:")
        if place.strip():
            st.code(place.strip("\n"), language=None)
        return
    shown = answer.rows[:ROWS_SHOWN]
    ui.table(
        [{name: _cell(name, value) for name, value in row.items()} for row in shown],
        right=[name for name in answer.columns if any(type(row[name]) in (int, float) for row in shown)],
        empty="The query ran and found no rows. Loosen its conditions.",
    )
    if answer.is_cut_short:
        st.warning(f"The result was cut at {LIMITS.rows:,} rows, in the download too. Narrow the query.")
    if shown:
        more = (
            f" The first {ROWS_SHOWN} are shown; download the rest." if len(answer.rows) > ROWS_SHOWN else ""
        )
        ui.note(f"Rows: {len(answer.rows):,}.{more}")
    ui.download_csv(answer.rows, "query.csv")


@st.fragment
def _schema() -> None:
    st.subheader("The views", anchor=False)
    views = {
        row["view_name"]: row["comment"]
        for row in data.rows(
            "FROM duckdb_views() WHERE database_name = 'warehouse' AND NOT internal ORDER BY view_name"
        )
    }
    view = ui.pick("View", views, "schema", default="who_gets_paid", names=str)
    ui.note(views[view])
    columns = data.rows(
        "FROM duckdb_columns() WHERE database_name = 'warehouse' AND schema_name = 'main' AND table_name = ? "
        "ORDER BY column_index",
        view,
    )
    ui.table(
        [
            {"Column": row["column_name"], "Type": row["data_type"].lower(), "Meaning": row["comment"]}
            for row in columns
        ]
    )


ui.header(
    "SQL", "Ask the warehouse anything, in DuckDB's SQL. The address holds the query, so it can be shared."
)
with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    st.caption("Examples:", width="content")
    for title, example in EXAMPLES.items():
        st.button(title, on_click=_ask, args=(example,))
st.session_state["sql"] = query = st.query_params.get("q", FIRST_EXAMPLE)
with st.form("query", border=False):
    st.text_area("Query", key="sql", height=150)
    st.form_submit_button("Run", type="primary", on_click=_ask, icon=":material/play_arrow:")
ui.note(
    f"Read-only, with no files or network. A query may take {LIMITS.seconds:g} seconds and "
    f"{LIMITS.memory_mb:,} MB, and return {LIMITS.rows:,} rows."
)
with st.container(), st.spinner("Running the query…"):
    _result(query)
_schema()
export_buttons()
