"""What pages read. Everything is remembered until the warehouse file changes, and is shared by all
readers: never alter a result in place.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from contextvars import ContextVar
from datetime import date
from functools import cache, lru_cache, wraps
from typing import Any, ParamSpec, TypeVar, cast

import streamlit as st
from duckdb import DuckDBPyConnection

from pipelines.load.gather import gather
from pipelines.load.rebuild import build_id, update_warehouse
from warehouse.database.labels import stored_labels
from warehouse.database.query import Row, connect, fetch
from warehouse.database.stored_figures import StoredFigures
from warehouse.errors import FabricscopeError
from warehouse.figures.figure import Figure
from warehouse.home.folder import Home
from warehouse.stores.inputs import Inputs

P = ParamSpec("P")
T = TypeVar("T")
_DATES_IN_MEMORY = 4
_WHO_GETS_PAID = "split_part(figure_id, '.', 1) IN ('paid', 'total', 'flow', 'kept', 'map', 'switches')"
"""The front page's figures, a small part of all. They are read first, and the rest only if a page asks."""
_RUN_CONNECTION = ContextVar[Callable[[], DuckDBPyConnection] | None]("connection", default=None)


@st.cache_resource(max_entries=1000, show_spinner=False)
def _remembered(key: str, _work: Callable[[], Any]) -> Any:
    return _work()


@st.cache_resource(show_spinner=False)
def _builds_in_memory() -> dict[Home, str]:
    return {}


def _forget_old_builds(folder: Home, build: str) -> None:
    """Readers of different dates share the memory: it is cleared when a build is replaced, or it fills."""
    held = _builds_in_memory()
    if held.setdefault(folder, build) != build or len(held) > _DATES_IN_MEMORY:
        _remembered.clear()
        held.clear()
        held[folder] = build


def open_latest(day: date | None) -> str | None:
    """Rebuild if need be, and read from the result. If that fails, read the last build and say why.

    With a day, everything in this module is as of that day, `home` and its warehouse included.
    """
    folder = Home(Home.open().root, day)
    try:
        failure = update_warehouse(folder)
    except (FabricscopeError, OSError) as error:
        if not folder.warehouse.exists():
            raise
        failure = str(error)
    st.session_state["_build"] = build = folder, build_id(folder)
    _forget_old_builds(*build)
    st.session_state["_is_old"] = failure is not None
    return failure


def is_old() -> bool:
    """Whether this run reads the last build, because a new one failed."""
    return bool(st.session_state["_is_old"])


def per_build(function: Callable[P, T]) -> Callable[P, T]:
    """`st.cache_resource`, for this build alone. It must not draw, and arguments are known by `repr`."""
    place = function.__code__.co_filename, function.__qualname__

    @wraps(function)
    def remembered(*arguments: P.args, **named: P.kwargs) -> T:
        key = repr((st.session_state["_build"], place, arguments, named))
        return cast(T, _remembered(key, lambda: function(*arguments, **named)))

    return remembered


def at_hand(most: int) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """As `per_build`, for what a page asks for hundreds of times: a look-up in Streamlit's cache would
    cost more than a table's cell does. It keeps the `most` recent results.
    """

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        recent: Callable[..., T] = lru_cache(most)(lambda _build, *given, **named: function(*given, **named))

        @wraps(function)
        def remembered(*arguments: P.args, **named: P.kwargs) -> T:
            return recent(st.session_state["_build"], *arguments, **named)

        return remembered

    return decorate


@contextmanager
def one_connection() -> Iterator[None]:
    """The queries inside share a connection, opened for the first: opening costs more than most do."""
    with ExitStack() as stack:
        opened = cache(lambda: stack.enter_context(connect(home().warehouse)))
        stack.callback(_RUN_CONNECTION.reset, _RUN_CONNECTION.set(opened))
        yield


def _connected() -> AbstractContextManager[DuckDBPyConnection]:
    shared = _RUN_CONNECTION.get()
    return nullcontext(shared()) if shared else connect(home().warehouse)


def home() -> Home:
    return cast(Home, st.session_state["_build"][0])


def as_of() -> date | None:
    """The past day that is being shown, if any."""
    return home().as_of if "_build" in st.session_state else None


@per_build
def rows(sql: str, *parameters: Hashable) -> list[Row]:
    """A query's rows as dicts: `rows("FROM who_gets_paid WHERE quarter = ?", quarter)`."""
    with _connected() as connection:
        return fetch(connection, sql, parameters)


def column(sql: str, *parameters: Hashable) -> list[Any]:
    """A query's first column."""
    return [next(iter(row.values())) for row in rows(sql, *parameters)]


@per_build
def inputs() -> Inputs:
    """The build's inputs, for pages that compute: a scenario, a preview."""
    return gather(home())


def today() -> date:
    return cast(date, column("FROM raw.today")[0])


@at_hand(1)
@per_build
def labels() -> Callable[[str], str]:
    with _connected() as connection:
        return stored_labels(connection)


@at_hand(2)
@per_build
def _figures(roots: str | None) -> StoredFigures:
    with _connected() as connection:
        return StoredFigures(connection, roots)


def _figures_for(figure_id: str) -> StoredFigures:
    paid = _figures(_WHO_GETS_PAID)
    return paid if figure_id in paid else _figures(None)


def stored_figure(figure_id: str) -> Figure:
    """One that a view names."""
    return _figures_for(figure_id)[figure_id]


def figure(figure_id: str | None) -> Figure | None:
    return stored[figure_id] if figure_id and figure_id in (stored := _figures_for(figure_id)) else None
