"""Seeded properties of the settled figures, on invented filers and on the starter data."""

import random
from dataclasses import replace

import pytest

from tests.filings import acme_inputs, filing, level
from tests.support import inputs_of, stated
from warehouse.figures.figure import walk
from warehouse.settle.vendors.settle import settle_vendors
from warehouse.settle.vendors.tables import vendor_tables

YEARS = (2021, 2022, 2023, 2024)


def invented_history(chance):
    """Four years of filings, one of them lost, with one spin-off and some spoken rates."""
    true = {(year, n): chance.randrange(1001, 3000, 2) for year in (2020, *YEARS) for n in (1, 2, 3, 4)}
    spin_off, kept = (chance.choice(YEARS[:-1]), chance.randint(1, 4)), chance.choice([1, 0.6, 0.8])
    filings = []
    lost = chance.choice(list(true))
    for year, n in (period for period in true if period[0] in YEARS and period != lost):
        share = kept if (year, n) >= spin_off else 1
        values = {}
        for shown in (year, year - 1):
            values[f"{shown}Q1-{shown}Q{n}"] = sum(round(true[shown, k] * share) for k in range(1, n + 1))
            values |= {f"{shown}Q{n}": round(true[shown, n] * share)} if n in (2, 3) else {}
        day = f"{year + 1}-02-15" if n == 4 else f"{year}-{n * 3 + 2:02d}-01"
        filings.append(filing(day, "10-K" if n == 4 else "10-Q", values))
    hedges = ["exact", "about", "nearly", "more_than", "less_than"]
    rates = [
        stated(
            "acme",
            "revenue",
            f"FY2025Q{n}",
            chance.randint(-30, 90),
            "percent",
            measure=measure,
            qualifier=chance.choice(hedges),
        )
        for n in (1, 2, 3, 4)
        for measure in ("growth_qoq", "growth_yoy")
    ]
    return acme_inputs(*filings, rates, calendar={}), true, kept


def contents(inputs):
    tables = vendor_tables(inputs, settle_vendors(inputs))
    figures = walk(figure for table in tables for figure in table.figures())
    trees = {(f.figure_id, f.interval, f.status, f.evidence, f.formula, f.source_url) for f in figures}
    return trees, [sorted(table.lines().splitlines()) for table in tables if table.rows]


def shuffled(inputs, chance):
    return replace(inputs, history=tuple(chance.sample(inputs.history, len(inputs.history))))


@pytest.mark.parametrize("seed", range(10))
def test_shuffling_an_invented_filer_changes_nothing(seed):
    chance = random.Random(seed)
    inputs, _, _ = invented_history(chance)
    assert contents(shuffled(inputs, chance)) == contents(inputs)


def test_shuffling_the_starter_data_changes_nothing():
    inputs = inputs_of(starter=True)
    assert contents(shuffled(inputs, random.Random(1))) == contents(inputs)


@pytest.mark.parametrize("seed", range(100))
def test_every_quarter_is_a_true_one_and_unbroken_quarters_add_up_to_their_year(seed):
    inputs, true, kept = invented_history(random.Random(seed))
    settled = settle_vendors(inputs, only={"acme"})["acme"]
    found = {
        period: figure
        for period in true
        if (figure := level(settled, "{}Q{}".format(*period))) and figure.evidence == "filed"
    }
    assert len(found) >= 10
    for period, figure in found.items():
        assert figure.value / 1e6 in (true[period], round(true[period] * kept))
    for year in YEARS if kept == 1 else ():
        quarters = [found.get((year, n)) for n in (1, 2, 3, 4)]
        if all(quarters):
            assert sum(figure.value for figure in quarters) == level(settled, str(year)).value


@pytest.mark.parametrize("seed", range(10))
def test_every_value_lies_within_its_range(seed):
    trees, _ = contents(invented_history(random.Random(seed))[0])
    assert len(trees) > 50
    assert all(low <= value <= high for _, (value, low, high), *_ in trees)
