"""Controls whose choice lives in the address, so that any view can be shared as a link.

`key` is the parameter's name. The address holds the slug and the reader sees its name, which is why
Streamlit's own binding is not used: it ignores a slug, and drops an unknown value without a word.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.ui.text import name, plain
from warehouse.figures.wording import listed
from warehouse.records.fields import YEARS

T = TypeVar("T")
Number = TypeVar("Number", int, float)
EARLIEST_DAY = date(YEARS[0], 1, 1)


def _store(key: str) -> None:
    chosen = st.session_state[key]
    values = chosen if isinstance(chosen, list) else [chosen]
    # An empty parameter tells "none of them" from "the default".
    st.query_params[key] = ["" if value is None else str(value) for value in values] or [""]


def _bound(key: str, value: object) -> dict[str, Any]:
    st.session_state[key] = value
    return {"key": key, "on_change": _store, "args": (key,)}


def _fixed(names: Callable[[T], str], options: Sequence[T]) -> Callable[[T], str]:
    # Streamlit may ask for a label between runs, when there is no build to look it up in.
    labels = {option: names(option) for option in options}
    return lambda option: labels.get(option, str(option))


def _say_unknown(label: str, asked: Sequence[str], instead: str) -> None:
    values = listed([f"“{value[:80]}”" for value in asked])
    st.warning(
        plain(f"{label}: this link asks for {values}, which is not available. Showing {instead} instead."),
        icon=":material/link_off:",
    )


def _from_link(
    key: str, label: str, options: Sequence[T], names: Callable[[T], str], default: Sequence[T]
) -> list[T]:
    if key not in st.query_params:
        return list(default)
    asked = [value for value in st.query_params.get_all(key) if value]
    known = {
        text.casefold(): option for spell in (names, str) for option in options for text in [spell(option)]
    }
    found = list(dict.fromkeys(known[value.casefold()] for value in asked if value.casefold() in known))
    if unknown := [value for value in asked if value.casefold() not in known]:
        found = found or list(default)
        # A choice made here can lapse when another picker narrows the options; that is no bad link.
        if not set(unknown) <= set(st.session_state.get(f"_offered_{key}", ())):
            _say_unknown(label, unknown, listed([names(option) for option in found]) or "everything")
        else:
            del st.query_params[key]
    st.session_state[f"_offered_{key}"] = [str(option) for option in options]
    return found


def pick(
    label: str,
    options: Iterable[T],
    key: str,
    *,
    default: T | None = None,
    names: Callable[[T], str] = name,
    help: str | None = None,
) -> T:
    """One of the options, of which there must be some. The default is the first."""
    choices = list(options)
    fallback = choices[0] if default is None else default
    chosen = next(iter(_from_link(key, label, choices, names, [fallback])), fallback)
    st.selectbox(label, choices, format_func=_fixed(names, choices), help=help, **_bound(key, chosen))
    return chosen


def pick_many(
    label: str,
    options: Iterable[T],
    key: str,
    *,
    default: Sequence[T] = (),
    names: Callable[[T], str] = name,
    placeholder: str = "All",
) -> tuple[T, ...]:
    """Any of the options. A filter takes none to mean all."""
    choices = list(options)
    chosen = _from_link(key, label, choices, names, [option for option in default if option in choices])
    st.multiselect(
        label, choices, format_func=_fixed(names, choices), placeholder=placeholder, **_bound(key, chosen)
    )
    return tuple(chosen)


def pick_tab(tabs: Mapping[str, str]) -> str:
    """A row of tabs, from slug to title. Unlike `st.tabs`, the page then draws only the chosen one."""
    slugs = list(tabs)
    chosen = next(iter(_from_link("view", "View", slugs, tabs.__getitem__, slugs[:1])), slugs[0])
    st.segmented_control(
        "View",
        slugs,
        format_func=lambda slug: plain(tabs[slug]),
        required=True,
        label_visibility="collapsed",
        **_bound("view", chosen),
    )
    return chosen


def pick_number(
    label: str, key: str, default: Number, low: Number, high: Number, *, slider: bool = False, **options: Any
) -> Number:
    """A number of the default's type, in a box or on a slider. `options` (step, format, help) go to it."""
    chosen = default
    if asked := st.query_params.get(key):
        try:
            chosen = type(default)(asked)
            usable = low <= chosen <= high
        except ValueError:
            usable = False
        if not usable:
            _say_unknown(label, [asked], str(default))
            chosen = default
    widget = st.slider if slider else st.number_input
    widget(label, low, high, **options, **_bound(key, chosen))
    return chosen


def forget(key: str) -> None:
    st.query_params.pop(key, None)


def _store_date(key: str) -> None:
    if st.session_state[key]:
        _store(key)
    else:
        forget(key)


def _date_from_link(key: str, low: date, high: date, otherwise: str) -> date | None:
    if not (asked := st.query_params.get(key)):
        return None
    with suppress(ValueError):
        if low <= (day := date.fromisoformat(asked)) <= high:
            return day
    message = (
        f"This link asks for “{asked[:80]}”, which is not a usable date: give one from {low} to {high}. "
        f"Showing {otherwise} instead."
    )
    st.warning(plain(message), icon=":material/link_off:")
    return None


def pick_date(
    label: str, key: str, low: date, high: date, *, otherwise: str, place: DeltaGenerator, **options: Any
) -> date | None:
    """A day, or none, which `otherwise` names. The box goes in `place`; a word on a bad link, here."""
    st.session_state[key] = chosen = _date_from_link(key, low, high, otherwise)
    place.date_input(
        label, None, low, high, key=key, on_change=_store_date, args=(key,), format="YYYY-MM-DD", **options
    )
    return chosen
