"""The mids, with conflicts set aside; their ranges; and each statement left out in turn."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from warehouse.money.market.distance import Array, Distance, matrix
from warehouse.money.market.problem import Conflict, Ends, Problem, Ratio, Solution, Spread, Sum

DRAWS = 200
_SEED = 2024
_LIKELY_PERCENTILES = 10, 90
_MOST_EXPLAINED = 50
"""Past this many conflicts, a statement is set aside without a search for those that it contradicts."""


def solve(problem: Problem) -> Solution:
    distance = Distance(problem)
    standing = _admitted(distance, [], list(range(problem.statements)))
    refused = sorted(set(range(problem.statements)) - set(standing))
    set_aside = dict.fromkeys(refused, Conflict([], False))
    unedited = Distance(problem, ("free", "typed")) if refused else distance
    for statement in refused[:_MOST_EXPLAINED]:
        others = _contradicted(distance, statement, [other for other in standing if other < statement])
        set_aside[statement] = Conflict(others, unedited.solve([statement, *others]) is not None)
    values = _solved(distance, standing).tolist()
    # Two ranks make one order. Where that order is lost, so are both.
    for row in problem.rows:
        lost = [set_aside[statement] for statement in row.statements if statement in refused]
        if lost and not row.holds(values):
            set_aside |= {other: lost[0] for other in row.statements if other not in set_aside}
    values = _solved(distance, _standing(problem, set_aside)).tolist()
    return Solution(values, set_aside, {owner: pull.tolist() for owner, pull in distance.pulls().items()})


def _standing(problem: Problem, set_aside: dict[int, Conflict]) -> list[int]:
    return [statement for statement in range(problem.statements) if statement not in set_aside]


def _solved(distance: Distance, standing: Sequence[int]) -> Array:
    values = distance.solve(standing)
    return distance.start if values is None else values


def _admitted(distance: Distance, standing: list[int], waiting: list[int]) -> list[int]:
    """Strongest first, each statement that can hold with those before it."""
    if distance.solve([*standing, *waiting]) is not None:
        return [*standing, *waiting]
    if len(waiting) <= 1:
        return standing
    half = len(waiting) // 2
    return _admitted(distance, _admitted(distance, standing, waiting[:half]), waiting[half:])


def _contradicted(distance: Distance, statement: int, stronger: list[int]) -> list[int]:
    """Some of `stronger` with which it cannot hold, none of which can be spared."""
    members = [statement]

    def conflicts(count: int) -> bool:
        return distance.solve([*members, *stronger[:count]]) is None

    while 0 < (needed := bisect_left(range(len(stronger) + 1), True, key=conflicts)) <= len(stronger):
        members.append(stronger[needed - 1])
        stronger = stronger[: needed - 1]
    return sorted(members[1:])


def left_out(problem: Problem, solution: Solution) -> dict[int, list[float]]:
    """The unknowns without each statement that binds. Leaving out any other changes nothing."""
    distance, standing = Distance(problem), set(_standing(problem, solution.set_aside))
    return {owner: _solved(distance, sorted(standing - {owner})).tolist() for owner in solution.pulls}


def spreads(
    problem: Problem, solution: Solution, sums: Sequence[Sum], ratios: Sequence[Ratio]
) -> tuple[list[Spread], list[Ends | None]]:
    """Each sum's bounds and likely range, and each ratio's likely range from the same draws."""
    distance = Distance(problem)
    # Both solvers let other threads run while they solve.
    with ThreadPoolExecutor(2) as pool:
        bounds = pool.map(_bounder(problem, solution, distance.ceilings.tolist(), sums), (1, -1))
        draws = _draws(problem, distance, solution)
    likely = np.percentile(_drawn(sums, draws), _LIKELY_PERCENTILES, axis=1).tolist()
    return (
        [Spread(*ends) for ends in zip(*bounds, *likely, strict=True)],
        [_likely_ratio(*_drawn(ratio, draws)) for ratio in ratios],
    )


def _drawn(sums: Sequence[Sum], draws: Array) -> Array:
    """A row for each sum, of its value in each draw."""
    weights, constants = matrix(sums, draws.shape[1])
    return np.asarray((draws @ weights.T + constants).T)


def _likely_ratio(part: Array, whole: Array) -> Ends | None:
    if not (usable := whole > 0).any():
        return None
    low, high = np.percentile(part[usable] / whole[usable], _LIKELY_PERCENTILES).tolist()
    return low, high


def _draws(problem: Problem, distance: Distance, solution: Solution) -> Array:
    """Each noise is used with both signs, which steadies the percentiles."""
    # Each quarter has its own seed, so that a new quarter does not draw the ranges of the others anew.
    quarters = np.array([item.quarter for item in problem.unknowns])
    own = np.zeros((DRAWS // 2, len(quarters)))
    for quarter, count in Counter(quarters.tolist()).items():
        own[:, quarters == quarter] = _noise(quarter, count)
    steps = np.hstack([own[:, distance.moves], _noise(0, distance.size - distance.moves.sum())])
    distance.solve(_standing(problem, solution.set_aside))
    draws = [np.array(solution.values)]
    for sign in (1, -1):
        for step, miss in zip(sign * steps, sign * own, strict=True):
            if (values := distance.again(step)) is not None:
                draws.append(values + distance.held_moves(miss))
    return np.array(draws)


def _noise(stream: int, terms: int) -> Array:
    """A column for each term. One more term leaves those before it as they were."""
    return np.random.default_rng([_SEED, stream]).standard_normal((terms, DRAWS // 2)).T


def _bounder(
    problem: Problem, solution: Solution, ceilings: list[float], sums: Sequence[Sum]
) -> Callable[[int], list[float]]:
    """It gives each sum's least value for 1, and its greatest for -1."""
    from warehouse.money.bounds.problem import Inequality
    from warehouse.money.bounds.program import FeasibleProgram

    # Each row gives way by as much as the mids miss it, which is the solver's tolerance at most.
    rows = [
        Inequality(floor.terms, min(floor.at(solution.values), 0) - floor.constant, None)
        for floor in _floors(problem, solution, ceilings)
        if floor.terms
    ]

    weights, constants = matrix(sums, len(problem.unknowns))

    def ends(way: int) -> list[float]:
        least = FeasibleProgram(len(problem.unknowns), rows).least(way * weights, solution.values)
        return list((way * least + constants).tolist())

    return ends


def _floors(problem: Problem, solution: Solution, ceilings: list[float]) -> Iterator[Sum]:
    """The statements, and each assumed range, stretched toward where its mid moved by as much."""
    for row in problem.rows:
        if row.kind != "wish" and solution.set_aside.keys().isdisjoint(row.statements):
            yield from (row.amount, row.amount * -1) if row.kind == "equal" else (row.amount,)
    for index, item in enumerate(problem.unknowns):
        whole = item.whole.at(solution.values)
        moved = item.part.at(solution.values) / whole - item.mid if whole > 0 else 0.0
        yield item.part - item.whole * (item.low + min(moved, 0))
        yield item.whole * (item.high + max(moved, 0)) - item.part
        if item.hold == "free":
            yield Sum(((index, -1.0),), ceilings[index])
