"""One look for every chart. Build a chart in a `@data.per_build` function, and draw it with `show`."""

import html
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from dashboard.ui.addresses import follow
from warehouse.figures.colours import ON_SCREEN
from warehouse.figures.figure import Figure
from warehouse.figures.wording import bounds_text, footing, leading_text

FABRIC_COLOURS = ON_SCREEN
SERIES_COLOURS = ("#7B68DE", "#B58900", "#1A9BA8", "#D1497F", "#76808C", "#A06A45")
"""For what is not a fabric, such as vendors."""
NEUTRAL = "#858B94"
STATUS_SYMBOLS = {
    "reported": "circle",
    "derived": "diamond",
    "bridged": "triangle-up",
    "estimated": "circle-open",
    "projected": "diamond-open",
}
UNVERIFIED_SIGN = "†"
_DASHES = ("solid", "dash", "dot", "dashdot")


def fabric_colour(fabric: str | None, opacity: float = 1) -> str:
    return faded(FABRIC_COLOURS.get(fabric or "", FABRIC_COLOURS["other"]), opacity)


def faded(colour: str, opacity: float) -> str:
    if opacity == 1:
        return colour
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def series_line(position: int) -> dict[str, Any]:
    """The nth line of a chart, told from the others by its dashes as well as its colour."""
    return {"color": SERIES_COLOURS[position % len(SERIES_COLOURS)], "dash": _DASHES[position % len(_DASHES)]}


def label(text: object, width: int | None = None) -> str:
    """Text that a chart shows exactly as it is, in a name, an axis or a tooltip; wrapped at `width`."""
    lines = textwrap.wrap(str(text), width) if width and len(str(text)) > width else [str(text)]
    return "<br>".join(html.escape(line, quote=False).replace("%{", "%&#123;") for line in lines)


def hover(*lines: object) -> str:
    """For `hovertext`. Empty lines are left out."""
    return "<br>".join(label(line, 60) for line in lines if line)


def tooltip(figure: Figure) -> str:
    """What a figure is, its range, how far to trust it, and its source."""
    trust = footing(figure.status, figure.evidence, figure.is_edited)
    return hover(figure.label, leading_text(figure), bounds_text(figure), trust, figure.source)


def evidence_sign(figure: Figure | None) -> str:
    """For a point's `text`."""
    return UNVERIFIED_SIGN if figure and figure.evidence == "unverified" else ""


def error_bars(figures: Sequence[Figure | None]) -> dict[str, Any]:
    """For `error_x` or `error_y`: each figure's range."""
    return {
        "array": [figure and figure.high - figure.value for figure in figures],
        "arrayminus": [figure and figure.value - figure.low for figure in figures],
        "thickness": 1.2,
        "width": 0,
    }


def axis(unit: str) -> dict[str, Any]:
    """For `xaxis` or `yaxis`: ticks in a figure's unit, with money as `$4B`."""
    if unit.isupper():
        return {"tickprefix": "$" if unit == "USD" else f"{unit} ", "exponentformat": "B"}
    if unit in ("quarters", "days", "ports"):
        return {"title": unit.capitalize()}
    return {"ticksuffix": {"percent": "%", "multiple": "x"}.get(unit, "")}


def in_order(categories: Sequence[str]) -> dict[str, Any]:
    return {"type": "category", "categoryorder": "array", "categoryarray": categories}


def legend_key(name: str, symbol: str, colour: str = NEUTRAL, size: int = 10) -> go.Scatter:
    """A legend entry alone: a trace's own would take the shape of its first point."""
    marker = {"symbol": symbol, "color": colour, "size": size}
    return go.Scatter(x=[None], y=[None], name=label(name), mode="markers", marker=marker)


class _ConvertedOnce(go.Figure):  # type: ignore[misc]
    """Streamlit converts a chart each time that it is drawn, which is much of a warm page's cost."""

    _converted: dict[str, Any] | None = None

    def to_dict(self) -> dict[str, Any]:
        converted = self._converted = self._converted or super().to_dict()
        return converted


def new(*traces: Any, height: int = 340, **layout: Any) -> go.Figure:
    """A chart with the common look. Text and grid colours follow the reader's theme.

    A trace's `hovertext` is its whole tooltip. Finish the chart before it is first shown: later
    changes have no effect.
    """
    chart = _ConvertedOnce(
        traces,
        {
            "height": height,
            # Margins grow to fit their labels, but only by drawing the chart again: so they start as wide
            # as is usually needed.
            "margin": {"l": 52, "r": 16, "t": 48, "b": 36},
            "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom", "traceorder": "normal"},
            "colorway": SERIES_COLOURS,
            "hoverlabel": {"align": "left"},
            "dragmode": False,
            "xaxis": {"automargin": True},
            "yaxis": {"automargin": True},
        },
    )
    chart.update_traces(hoverinfo="text", selector=lambda trace: "hovertext" in trace and trace.hovertext)
    return chart.update_layout(**layout)


def tornado(
    titles: Sequence[str],
    mid: float,
    ends: Mapping[str, Sequence[float]],
    hovers: Mapping[str, Sequence[str]],
) -> go.Figure:
    """Bars in US dollars, from a mid to each of two named ends. The first title is at the bottom."""
    bars = [
        go.Bar(
            name=name,
            orientation="h",
            y=titles,
            x=[usd - mid for usd in own],
            base=mid,
            marker={"color": SERIES_COLOURS[position], "pattern_shape": ("/", "")[position]},
            hovertext=hovers[name],
        )
        for position, (name, own) in enumerate(ends.items())
    ]
    chart = new(
        *bars,
        height=110 + 46 * len(titles),
        barmode="overlay",
        margin={"l": 182, "t": 52},
        xaxis={**axis("USD"), "showgrid": True},
    )
    return chart.add_vline(mid, line={"width": 1.5, "color": NEUTRAL})


def show(chart: go.Figure, description: str, *, linked: bool = False) -> None:
    """`description` is read to those who cannot see the chart, and is unique on its page.

    With `linked`, a click on a point opens the figure whose ID is the point's `customdata`.
    """
    config = {"displaylogo": False, "modeBarButtons": [["toImage"]]}
    if not linked:
        st.plotly_chart(chart, key=description, alt=description, config=config)
        return
    clicked = f"_clicked_{description}"
    event = st.plotly_chart(
        chart,
        key=description,
        alt=description,
        config=config,
        on_select=lambda: st.session_state.update({clicked: True}),
        selection_mode="points",
    )
    # A point stays selected after its click, and must not lead away again.
    if st.session_state.pop(clicked, False):
        for point in event["selection"]["points"][:1]:
            if figure_id := point.get("customdata"):
                follow("figure", id=figure_id)
