import random
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from pytest import approx

from tests.money_support import BILLION, Q2, rows_of
from tests.support import inputs_of, sourced, stated
from warehouse.database.query import query
from warehouse.home.cache import Cache
from warehouse.money.bounds import solver
from warehouse.money.bounds.problem import Inequality, Problem
from warehouse.money.bounds.program import FeasibleProgram, Program
from warehouse.money.bounds.record import record_bounds
from warehouse.records.entered import MarketFigure
from warehouse.settle.vendors.settle import settle_vendors


def bounds_of(*rows):
    return {(row.metric, row.quarter): row for row in rows_of(inputs_of(*rows), "record_bounds")}


def conflicts_of(*rows):
    checks = rows_of(inputs_of(*rows), "checks")
    return [check for check in checks if check.name == "record_consistent" and not check.passed]


def test_the_starter_data_gives_the_known_bounds(starter_warehouse):
    rows = query(starter_warehouse, "FROM record_bounds WHERE vendor = 'nvidia' AND quarter = '2026Q2'")
    lines = {row["metric"]: row for row in rows}
    ends = {
        name: [round(row[end] / BILLION, 2) for end in ("low_usd", "high_usd")] for name, row in lines.items()
    }
    assert ends["infiniband_revenue"] == [0, 5.65]
    assert ends["spectrum_x_revenue"] == [6.38, 8.28]
    assert ends["nvlink_revenue"] == [5.50, 6.15]
    assert "about a third (Dell'Oro) [soft]" in lines["infiniband_revenue"]["high_held_by"]
    spectrum = lines["spectrum_x_revenue"]
    assert "run rate: more than $10B" in spectrum["low_held_by"] and "2.6x" in spectrum["low_held_by"]
    assert (spectrum["low_is_soft"], spectrum["high_is_soft"]) == (False, True)


def test_without_the_outsiders_estimate_the_infiniband_ceiling_doubles():
    inputs = inputs_of(starter=True)
    allowed = record_bounds(inputs, {"nvidia": settle_vendors(inputs)["nvidia"]}, [])["nvidia"].solved.allowed
    assert allowed["infiniband_revenue", Q2].high.value / BILLION == approx(11.22, abs=0.01)


def test_a_bound_that_nothing_holds_is_null():
    bounds = bounds_of(stated("nvidia", "spectrum_x_revenue", "FY2027Q2", 500))
    whole = bounds["networking_revenue", "2026Q2"]
    assert (whole.low, whole.high, whole.high_held_by) == (499.5e6, None, None)


def test_a_year_bounds_its_quarters_and_a_balance_is_not_summed():
    bounds = bounds_of(
        stated("arista", "ai_revenue", "FY2026", 100),
        stated("arista", "ai_revenue", "FY2026Q1", 40),
        stated("arista", "ai_revenue", "FY2026Q2", 10, measure="change_qoq"),
        stated("arista", "inventory", "FY2026", 70),
    )
    assert (bounds["ai_revenue", "2026Q4"].low, bounds["ai_revenue", "2026Q4"].high) == (0, 12e6)
    assert [quarter for metric, quarter in bounds if metric == "inventory"] == ["2026Q4"]


def test_guidance_and_forecasts_hold_nothing():
    forecast = {
        "publisher": "delloro",
        "market": "nvidia_networking",
        "subject": "nvlink",
        "measure": "share",
    }
    forecast |= {"period": "2026Q2", "value": 50, "unit": "percent", "source": "Invented example"}
    base = stated("nvidia", "networking_revenue", "FY2027Q2", 100)
    guidance = stated("nvidia", "nvlink_revenue", "FY2027Q2", 10, basis="guidance")
    place = "nvlink_revenue", "2026Q2"
    assert bounds_of(base, guidance, MarketFigure(**forecast, is_forecast=True))[place].low == 0
    assert bounds_of(base, guidance, MarketFigure(**forecast))[place].low == approx(99.5e6 * 0.495)


def test_a_conflict_is_named_and_its_weakest_member_left_out():
    rows = [
        sourced(stated("nvidia", "networking_revenue", "FY2027Q2", 100, evidence="primary"), "starter"),
        sourced(stated("nvidia", "infiniband_revenue", "FY2027Q2", 70, evidence="unverified"), "starter"),
        stated("nvidia", "nvlink_revenue", "FY2027Q2", 60),
        stated("nvidia", "spectrum_x_revenue", "FY2027Q2", 5),
    ]
    (conflict,) = conflicts_of(*rows)
    assert all(words in conflict.detail for words in ("$100M", "$70M", "$60M", "a smallest conflicting set"))
    assert "Spectrum-X" not in conflict.detail
    assert conflict.detail.endswith("without the weakest: InfiniBand revenue FY2027Q2: $70M.")
    line = bounds_of(*rows)["infiniband_revenue", "2026Q2"]
    assert (line.high, line.left_out) == (36.5e6, "InfiniBand revenue FY2027Q2: $70M")


def test_a_mass_of_conflicts_is_reported_in_bulk():
    periods = [f"FY{year}Q{quarter}" for year in range(2015, 2026) for quarter in (1, 2, 3, 4)]
    rows = [stated("arista", "ai_revenue", period, 100) for period in periods]
    rows += [
        stated("arista", "ai_revenue", period, 50, "percent", measure="growth_qoq") for period in periods
    ]
    assert "too many ways" in conflicts_of(*rows)[-1].detail
    assert all(row.high is None or row.low <= row.high for row in bounds_of(*rows).values())


def random_problem(seed, statements):
    draw, rows = random.Random(seed), []
    for statement in range(statements):
        terms = [
            (variable, draw.choice([1.0, -1.0])) for variable in draw.sample(range(4), draw.randint(1, 3))
        ]
        rows.append(Inequality(tuple(terms), draw.randint(-9, 6), statement))
    return Problem((0.0,) * 4, tuple(rows))


def program_of(rows):
    return Program(dict.fromkeys(range(4), 0.0), rows)


@pytest.mark.parametrize("seed", range(12))
def test_the_first_conflict_is_as_small_as_brute_force_finds(seed):
    problem = random_problem(seed, 10)
    subsets = (rows for size in range(1, 11) for rows in combinations(problem.rows, size))
    smallest = next((len(rows) for rows in subsets if program_of(rows).minimise({}) is None), None)
    sizes = [len(conflict.statements) for conflict in solver.solve(problem).conflicts]
    assert min(sizes, default=None) == smallest


def random_sum(seed):
    """One signed sum within a range, and some of its parts' own ends."""
    draw = random.Random(seed)
    terms = tuple((variable, draw.choice([1.0, 1.0, -1.0, 0.5])) for variable in range(4))
    low = draw.randint(-5, 20)
    ends = [(terms, low), (tuple((v, -weight) for v, weight in terms), -low - draw.randint(0, 4))]
    for variable in range(4):
        least = draw.randint(0, 5)
        own = [(((variable, 1.0),), least), (((variable, -1.0),), -least - draw.randint(0, 12))]
        ends += draw.sample(own, draw.choice([0, 1, 2, 2]))
    return Problem((0.0,) * 4, tuple(Inequality(*end, statement) for statement, end in enumerate(ends)))


@pytest.mark.parametrize(
    "problem", [*(random_problem(seed, 6) for seed in range(12)), *map(random_sum, range(40))]
)
def test_the_shortcuts_give_what_one_solve_for_each_end_gives(problem):
    solution = solver.solve(problem)
    left_out = {conflict.statements[0] for conflict in solution.conflicts}
    rows = [row for row in problem.rows if row.statement not in left_out]
    for way, ends in ((1, solution.lows), (-1, solution.highs)):
        for variable, end in enumerate(ends):
            plain = program_of(rows).minimise({variable: way})
            assert end.value == (approx(plain[variable]) if plain else None)
            if end.rows:
                holders = program_of([problem.rows[row] for row in end.rows])
                assert holders.minimise({variable: way})[variable] == approx(end.value)


@pytest.mark.parametrize("seed", range(12))
def test_many_sums_at_once_are_as_low_as_one_solve_for_each(seed):
    draw = np.random.default_rng(seed)
    known = draw.uniform(1, 5, 4)
    shapes = [*np.eye(4), *-np.eye(4), *draw.choice([-1.0, 1.0, 2.0], (5, 4))]
    rows = [
        Inequality(tuple((v, w) for v, w in enumerate(shape) if w), shape @ known - draw.uniform(0, 3), None)
        for shape in shapes
    ]
    sums = np.array([*shapes[:8], *draw.choice([-1.0, 0.0, 1.0], (10, 4))])
    plain = [weights @ program_of(rows).minimise(dict(enumerate(weights))) for weights in sums]
    assert FeasibleProgram(4, rows).least(sums, known) == approx(plain)


def test_a_new_statement_solves_only_its_own_vendor_again(tmp_path, monkeypatch):
    solved, solve = [], solver.solve
    monkeypatch.setattr(solver, "solve", lambda problem: solved.append(problem) or solve(problem))
    rows = [stated("arista", "revenue", "FY2026Q1", 100), stated("cisco", "revenue", "FY2026Q1", 200)]
    counts = []
    for known in (rows, rows, [*rows, stated("cisco", "revenue", "FY2026Q2", 300)]):
        rows_of(replace(inputs_of(*known), cache=Cache(tmp_path)), "record_bounds")
        counts.append(len(solved))
    assert counts == [2, 2, 3]
