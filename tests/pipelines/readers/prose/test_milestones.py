"""Invented newsroom items, all of 3 November 2026."""

import csv
from pathlib import Path

import pytest

from tests.pipelines.readers.prose.support import feed, lines, read
from warehouse.records.proposals import product_key

with (Path(__file__).parent / "invented_headlines.csv").open(encoding="utf-8") as file:
    NEWSROOM = list(csv.DictReader(file))


def told(title, summary="", organisation="Broadcom"):
    return read(feed((title, summary), organisation=organisation), is_feed=True)


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Broadcom Now Shipping Tomahawk 9 in Production Volume", "Broadcom Tomahawk 9 ethernet volume"),
        ("NVIDIA Unveils Quantum-X3200 Switch", "NVIDIA Quantum-X3200 infiniband announced"),
        ("Marvell Ramps Production of Teralynx 12", "Marvell Teralynx 12 ethernet volume"),
        ("Nokia Launches 7220 IXR-H7 Data Center Switches", "Nokia 7220 IXR-H7 ethernet announced"),
        ("Coherent Samples 3.2T Transceivers for AI", "Coherent 3.2T Transceivers either sampling"),
        ("UEC Launches Specification 2.0", "Ultra Ethernet Consortium UEC 2.0 ethernet spec_released"),
        (
            "UALink Consortium Releases the Ultra Accelerator Link 400G 3.0 Specification",
            "UALink Consortium UALink 3.0 ualink spec_released",
        ),
    ],
)
def test_a_headline_gives_organisation_product_fabric_and_stage(title, expected):
    assert lines(told(title)) == [f"{expected} 2026-11-03"]


def test_a_promise_is_dated_when_it_is_due():
    assert lines(told("Tomahawk 8 Slips to 2029")) == ["Broadcom Tomahawk 8 ethernet expected 2029"]


@pytest.mark.parametrize(
    ("title", "promised"),
    [
        ("Tomahawk 8 Will Reach Volume Production in 2029", "volume"),
        ("Tomahawk 8 to Sample in 2029", "sampling"),
        ("Tomahawk 8 Slips to 2029", None),
    ],
)
def test_a_promise_says_which_stage_it_promises(title, promised):
    assert [proposal.record.promised_stage for proposal in told(title).proposals] == [promised]


def test_port_speed_and_capacity_are_told_apart():
    (proposal,) = told("Broadcom Samples Tomahawk 7", "The 204.8 Tbps chip has 1.6T ports.").proposals
    assert (proposal.record.port_speed_gbps, float(proposal.record.capacity_tbps)) == (1600, 204.8)


@pytest.mark.parametrize(
    "title",
    [
        "Broadcom to Showcase Tomahawk 7 at a Trade Fair",
        "Why Tomahawk 7 Ships With Deep Buffers",
        "Broadcom Ships Wi-Fi 9 Chips",
        "Broadcom Announces Quarterly Dividend",
    ],
)
def test_other_news_is_no_milestone(title):
    assert lines(told(title)) == []


@pytest.mark.parametrize("item", NEWSROOM, ids=lambda item: item["title"][:50])
def test_headlines_in_the_vendors_styles_give_their_own_product_stage_and_speed(item):
    name = item["organisation"]
    reading = read(feed((item["title"], item["summary"]), organisation=name), is_feed=True, organisation=name)
    found = [
        (product_key(row.product), row.fabric, row.stage, str(row.port_speed_gbps or ""))
        for row in (proposal.record for proposal in reading.proposals)
        if row.kind == "milestone"
    ]
    label = product_key(item["product"]), item["fabric"], item["stage"], item["port_speed_gbps"]
    assert found == ([label] if item["product"] else [])
