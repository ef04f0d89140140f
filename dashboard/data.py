"""What pages read. Everything is remembered until the warehouse file changes, and is shared by all
readers: never alter a result in place.
"""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from datetime import date
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

import streamlit as st

from pipelines.load.gather import gather
from pipelines.load.rebuild import build_id, ensure_warehouse
from warehouse.database.query import Row, connect, query
from warehouse.database.stored_figures import StoredFigures
from warehouse.errors import FabricscopeError
from warehouse.figures.figure import Figure
from warehouse.home.folder import Home
from warehouse.stores.inputs import Inputs

P = ParamSpec("P")
T = TypeVar("T")
_MOST_RESULTS = 1000


@dataclass
class _Build:
    home: Home
    results: dict[Hashable, Any] = field(default_factory=dict)
    lock: threading.RLock = field(default_factory=threading.RLock)


@st.cache_resource(max_entries=1, show_spinner=False)
def _build(root: str, identity: str) -> _Build:
    return _Build(Home(Path(root)))


def open_latest() -> str | None:
    """Rebuild if need be, and read from the result. If that fails, read the last build and say why."""
    folder, failure = Home.open(), None
    try:
        ensure_warehouse(folder)
    except (FabricscopeError, OSError) as error:
        if not folder.warehouse.exists():
            raise
        failure = str(error)
    st.session_state["_build"] = _build(str(folder.root), build_id(folder))
    return failure


def _current() -> _Build:
    return cast(_Build, st.session_state["_build"])


def per_build(function: Callable[P, T]) -> Callable[P, T]:
    """Remember a function's results for this build. Its arguments must be hashable; it must not draw."""
    # A page's functions are defined anew on each run, so they are known by their place.
    place = function.__code__.co_filename, function.__qualname__

    @wraps(function)
    def remembered(*arguments: P.args, **named: P.kwargs) -> T:
        build, key = _current(), (place, arguments, tuple(named.items()))
        try:
            return cast(T, build.results[key])
        except KeyError:
            with build.lock:
                if len(build.results) > _MOST_RESULTS:
                    build.results.clear()
                if key not in build.results:
                    build.results[key] = function(*arguments, **named)
                return cast(T, build.results[key])

    return remembered


def home() -> Home:
    return _current().home


@per_build
def rows(sql: str, *parameters: Hashable) -> list[Row]:
    """A query's rows as dicts: `rows("FROM who_gets_paid WHERE quarter = ?", quarter)`."""
    return query(home().warehouse, sql, parameters)


def column(sql: str, *parameters: Hashable) -> list[Any]:
    """A query's first column."""
    return [next(iter(row.values())) for row in rows(sql, *parameters)]


@per_build
def inputs() -> Inputs:
    """The build's inputs, for pages that compute: a scenario, a preview."""
    return gather(home())


def today() -> date:
    return cast(date, column("FROM raw.today")[0])


@per_build
def figures() -> StoredFigures:
    with connect(home().warehouse) as connection:
        return StoredFigures(connection)


def figure(figure_id: str | None) -> Figure | None:
    stored = figures()
    return stored[figure_id] if figure_id and figure_id in stored else None
