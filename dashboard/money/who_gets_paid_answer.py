"""The front page's first screen: the answer in words, a card for each fabric, and switches by seller."""

import streamlit as st
from markupsafe import Markup

from dashboard import data, ui
from dashboard.money.shared import note_weak_bases
from dashboard.ui.charts import fabric_colour
from dashboard.ui.marks import footing_mark
from warehouse.database.query import Row
from warehouse.figures.prose import rank_words
from warehouse.figures.wording import amount
from warehouse.money.coverage import slugs
from warehouse.money.headline import Answer, headline, layers_of, places

_SHARE = Markup('<span class="fs-share"><i style="width:{:.0f}%;background:{}"></i></span>{}')


def _growth(total: Row) -> str:
    growth = total["growth_yoy_pct"]
    return (
        "Growth on the year is unknown"
        if growth is None
        else f"{growth:+z,.0f}% on the year".replace("-", "−")
    )


def _coverage(total: Row) -> str | None:
    if not (missing := slugs(total["missing_vendors"])):
        return None
    effect = "No estimate" if not total["figure_id"] else "Partial" if total["is_partial"] else "Understated"
    return f"{effect}: {len(missing)} known {'seller' if len(missing) == 1 else 'sellers'} missing"


def _fabric_card(answer: Answer, total: Row) -> Markup:
    fabric = total["fabric"]
    layers = layers_of(answer, fabric, ui.name)
    title = ui.joined(ui.name(fabric), ui.small("tied to no fabric" if layers == fabric else layers))
    note = ui.joined(total["figure_id"] and _growth(total), _coverage(total), by=". ")
    return ui.card(title, total["figure_id"], note=note, fabric=fabric)


def overview(answer: Answer) -> None:
    if sentences := headline(answer, ui.name):
        st.html(Markup('<p class="fs-answer"><b>{}</b> {}</p>').format(*sentences))
    known_first = sorted(answer.totals, key=lambda total: total["fabric"] in ("either", "other"))
    with st.container(key="fabrics"):
        ui.cards(*(_fabric_card(answer, total) for total in known_first))
    note_weak_bases(answer.quarter)


def _seller_rows(answer: Answer, fabric: str) -> list[dict[str, object]]:
    sellers = [row for row in answer.switches if row["fabric"] == fabric]
    place = places(sellers)
    return [
        {
            "Fabric": ui.fabric_mark(fabric),
            "Rank": rank_words(place[row["seller"]], is_tied=row["is_tied"]) if row["rank"] else "",
            "Seller": ui.joined(ui.name(row["seller"]), row["is_provisional"] and ui.tag("provisional")),
            "Share of fabric": _SHARE.format(
                row["fabric_share_pct"] or 0,
                fabric_colour(fabric),
                amount(row["fabric_share_pct"], "percent", 2),
            ),
            "Switch revenue": ui.figure_cell(row["figure_id"], marks=False),
            "Rests on": footing_mark(data.stored_figure(row["figure_id"])),
        }
        for row in sorted(sellers, key=lambda row: row["rank"] is None)
    ]


def switches_by_seller(answer: Answer) -> None:
    fabrics = [row for row in answer.switch_totals if row["fabric"] != "all"]
    if not fabrics:
        return
    st.subheader("Switches by seller, like for like", anchor=False)
    with st.container(key="switches"):
        sellers, totals = st.columns([3.4, 1])
    with sellers:
        rows = [row for total in fabrics for row in _seller_rows(answer, total["fabric"])]
        ui.table(rows, right=["Switch revenue"], is_narrow=True)
    with totals:
        ui.cards(
            *(
                ui.card(
                    f"{ui.name(row['fabric'])}: {amount(row['share_pct'], 'percent', 2)} of switches",
                    row["figure_id"],
                    note=_growth(row),
                    fabric=row["fabric"],
                )
                for row in fabrics
            )
        )
        ui.download_csv(answer.switches, f"switches-{answer.quarter['quarter']}.csv")
