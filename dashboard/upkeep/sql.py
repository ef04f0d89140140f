"""A read-only query box, with the schema beside it."""

from urllib.parse import urlencode

import streamlit as st
from markupsafe import Markup

from dashboard import data, ui
from dashboard.ui.downloads import export_buttons
from dashboard.ui.pickers import forget
from dashboard.upkeep.sql_examples import EXAMPLES
from warehouse.database.sandbox import LIMITS, Answer, run_sandboxed
from warehouse.errors import FabricscopeError

ROWS_SHOWN = 200
LONGEST_CELL = 500
FIRST_EXAMPLE = next(iter(EXAMPLES.values()))
SCHEMA_HEIGHT = 300
_TYPED, _LAST_RUN = "sql", "_sql_last_run"
_LONGEST_ADDRESS = 8000
_DRAFT = "draft"
"""The frame's script keeps what is typed in the address under this name, so that a reload has it."""


def _ask(sql: str) -> None:
    st.session_state[_TYPED] = sql
    _mark_as_run(sql)


def _mark_as_run(sql: str) -> None:
    others = {key: st.query_params.get_all(key) for key in st.query_params if key != _DRAFT}
    st.query_params.from_dict({**others, "q": sql})
    st.session_state[_LAST_RUN] = sql


def _query_to_run() -> str:
    """That of the address, else the last of this visit. What is typed and not yet run stays in the box."""
    last = st.session_state.get(_LAST_RUN)
    sql: str = st.query_params.get("q", FIRST_EXAMPLE if last is None else last)
    if sql != last:
        st.session_state[_LAST_RUN] = sql
        st.session_state[_TYPED] = sql
    # After a reload, or Back and Forward, the address alone has what was being typed.
    if (draft := st.query_params.get(_DRAFT)) not in (None, st.session_state.get(_TYPED)):
        st.session_state[_TYPED] = draft
    return sql


def _keep_draft() -> None:
    """Streamlit does not see what the script wrote, and would write an older address over it."""
    typed = st.session_state[_TYPED]
    if (
        typed != st.session_state[_LAST_RUN]
        and len(urlencode({**st.query_params, _DRAFT: typed})) < _LONGEST_ADDRESS
    ):
        st.query_params[_DRAFT] = typed
    else:
        forget(_DRAFT)


@st.fragment
def _editor() -> None:
    """Not a form, whose text would reach the server only with Run, and be lost on leaving the page."""
    typed = st.text_area("Query", key=_TYPED, height=260, persist_state="session", on_change=_keep_draft)
    if st.button("Run", type="primary", icon=":material/play_arrow:", shortcut="Ctrl+Enter"):
        _mark_as_run(typed)
        st.rerun()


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


def _answered(sql: str) -> tuple[Answer, list[dict[str, object]]]:
    """The answer, and the cells of the rows that are shown."""
    answer = run_sandboxed(data.home().warehouse, sql)
    return answer, [{name: _cell(name, row[name]) for name in row} for row in answer.rows[:ROWS_SHOWN]]


def _result(sql: str) -> None:
    try:
        answer, cells = (data.per_build(_answered) if sql in EXAMPLES.values() else _answered)(sql)
    except FabricscopeError as error:
        reason, _, place = str(error).partition("\n")
        st.error(ui.plain(reason), icon=":material/block:")
        if place.strip():
            st.code(place.strip("\n"), language=None)
        return
    shown = answer.rows[:ROWS_SHOWN]
    ui.table(
        cells,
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
    views = {
        row["view_name"]: row["comment"]
        for row in data.rows(
            "FROM duckdb_views() WHERE database_name = 'warehouse' AND NOT internal ORDER BY view_name"
        )
    }
    view = ui.pick("Columns of the view", views, "schema", default="who_gets_paid", names=str)
    columns = data.rows(
        "FROM duckdb_columns() WHERE database_name = 'warehouse' AND schema_name = 'main' AND table_name = ? "
        "ORDER BY column_index",
        view,
    )
    with st.container(height=SCHEMA_HEIGHT, key="schema-columns"):
        st.html(Markup('<p class="fs-names">{}</p>').format(", ".join(row["column_name"] for row in columns)))
        ui.note(views[view])
        ui.listing(
            columns,
            lambda row: {
                "Column": ui.joined(row["column_name"], ui.small(row["data_type"].lower())),
                "Meaning": row["comment"],
            },
        )


ui.header(
    "SQL", "Ask the warehouse anything, in DuckDB's SQL. The address holds the query, so it can be shared."
)
with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    st.caption("Examples:", width="content")
    for title, example in EXAMPLES.items():
        st.button(title, on_click=_ask, args=(example,))
query = _query_to_run()
box, views = st.columns([3, 2])
with box:
    _editor()
with views:
    _schema()
with st.container(key="result"), st.spinner("Running the query…"):
    _result(query)
ui.note(
    f"Read-only, with no files or network. A query may take {LIMITS.seconds:g} seconds and "
    f"{LIMITS.memory_mb:,} MB, and return {LIMITS.rows:,} rows."
)
export_buttons()
