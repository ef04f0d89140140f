"""The least and greatest value of every variable. Importing this module imports HiGHS."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from warehouse.money.bounds.conflicts import ConflictFinder
from warehouse.money.bounds.problem import Conflict, End, Inequality, Problem, Solution
from warehouse.money.bounds.program import ElasticProgram, Program

_LOW, _HIGH = 1, -1
_GROUPS_REMEMBERED = 256
Ends = dict[tuple[int, int], End]
"""By variable and direction."""


def solve(problem: Problem) -> Solution:
    ends = _own_ends(problem, range(len(problem.floors)), ())
    conflicts: list[Conflict] = []
    swept: list[Conflict] = []
    finder = ConflictFinder()
    for variables, rows in _connected(problem, range(len(problem.rows))):
        if (found := _extremes(problem, variables, rows)) is not None:
            ends |= found
            continue
        named, rest = finder.find(ElasticProgram(*_part(problem, variables, rows)))
        conflicts += [Conflict(members, variables, is_smallest) for members, is_smallest in named]
        swept += [Conflict(rest, variables, False)] if rest else []
        left_out = {*(members[0] for members, _ in named), *rest}
        for part in _connected(problem, [row for row in rows if problem.rows[row].statement not in left_out]):
            ends |= _extremes(problem, *part) or {}
    lows, highs = ([ends[v, way] for v in range(len(problem.floors))] for way in (_LOW, _HIGH))
    return Solution(lows, highs, conflicts, swept)


def _connected(problem: Problem, rows: Iterable[int]) -> list[tuple[list[int], list[int]]]:
    """Variables and rows, in groups that no row joins. Most are a single filed figure."""
    rows_of: dict[int, list[int]] = defaultdict(list)
    for row in rows:
        for variable, _ in problem.rows[row].terms:
            rows_of[variable].append(row)
    groups = []
    while rows_of:
        variables, found = [next(iter(rows_of))], set[int]()
        reached = set(variables)
        for variable in variables:
            for row in rows_of.pop(variable):
                found.add(row)
                fresh = [other for other, _ in problem.rows[row].terms if other not in reached]
                reached.update(fresh)
                variables += fresh
        groups.append((sorted(variables), sorted(found)))
    return groups


def _part(
    problem: Problem, variables: list[int], rows: list[int]
) -> tuple[dict[int, float], list[Inequality]]:
    return {variable: problem.floors[variable] for variable in variables}, [problem.rows[row] for row in rows]


def _own_ends(problem: Problem, variables: Sequence[int], rows: Iterable[int]) -> Ends:
    """What each variable's floor and the rows about it alone allow."""
    ends = {(variable, _HIGH): End(None, []) for variable in variables}
    ends |= {(v, _LOW): End(0.0 if problem.floors[v] == 0 else None, []) for v in variables}
    for row in rows:
        if len(problem.rows[row].terms) == 1:
            ((variable, weight),) = problem.rows[row].terms
            way, value = _LOW if weight > 0 else _HIGH, problem.rows[row].bound / weight
            known = ends[variable, way].value
            if known is None or way * value > way * known:
                ends[variable, way] = End(value, [row])
    return ends


def _by_arithmetic(problem: Problem, rows: list[int], own: Ends) -> Ends | None:
    """Most groups are one figure, or one sum of figures. None for any other, or if it may not hold."""
    joint = [row for row in rows if len(problem.rows[row].terms) > 1]
    if joint and not (len(joint) == 2 and _are_ends_of_one_sum(*(problem.rows[row] for row in joint))):
        return None
    ends = dict(own)
    for row in joint:
        terms, bound, *_ = problem.rows[row]
        for variable, weight in terms:
            others = [(size, own[v, _HIGH if size > 0 else _LOW]) for v, size in terms if v != variable]
            if all(end.value is not None for _, end in others):
                value = (bound - sum(size * (end.value or 0) for size, end in others)) / weight
                way = _LOW if weight > 0 else _HIGH
                known = own[variable, way].value
                if known is None or (way * value > way * known and not _is_same(value, known)):
                    ends[variable, way] = End(value, sorted([row, *(r for _, e in others for r in e.rows)]))
    pairs = ((low.value, ends[variable, _HIGH].value) for (variable, way), low in ends.items() if way == _LOW)
    return ends if all(low is None or high is None or low <= high for low, high in pairs) else None


def _are_ends_of_one_sum(one: Inequality, other: Inequality) -> bool:
    mirrored = {variable: -weight for variable, weight in other.terms}
    return one.terms == tuple(mirrored.items()) and one.bound <= -other.bound


def _is_same(value: float, other: float) -> bool:
    return math.isclose(value, other, rel_tol=1e-12, abs_tol=1e-9)


def _extremes(problem: Problem, variables: list[int], rows: list[int]) -> Ends | None:
    """None if the rows contradict each other."""
    if found := _by_arithmetic(problem, rows, _own_ends(problem, variables, rows)):
        return found
    # Numbered afresh, a group that an entry left alone is the same problem as in the last build.
    floors, own_rows = _part(problem, variables, rows)
    number = {variable: place for place, variable in enumerate(variables)}
    group = Problem(
        tuple(floors.values()),
        tuple(Inequality(tuple((number[v], w) for v, w in row.terms), row.bound, None) for row in own_rows),
    )
    found = _by_simplex(group)
    return found and {
        (variables[variable], way): End(value, [rows[row] for row in holding])
        for (variable, way), (value, holding) in found.items()
    }


@lru_cache(_GROUPS_REMEMBERED)
def _by_simplex(group: Problem) -> Ends | None:
    ends = _own_ends(group, range(len(group.floors)), range(len(group.rows)))
    program = Program(dict(enumerate(group.floors)), group.rows)
    if (values := program.minimise({})) is None:
        return None
    pending = dict(ends)

    def settle(values: Sequence[float] | None) -> int:
        """An end that a feasible point reaches needs no solve of its own."""
        reached = [
            place
            for place, (own, _) in pending.items()
            if values and own is not None and math.isclose(values[place[0]], own, rel_tol=1e-12)
        ]
        for place in reached:
            del pending[place]
        return len(reached)

    settle(values)
    for way in (_LOW, _HIGH):
        # Pushing all of them one way at once settles most filed figures.
        while True:
            limited = [v for (v, side), (own, _) in pending.items() if side == way and own is not None]
            if len(limited) < 3 or settle(program.minimise(dict.fromkeys(limited, way))) < 3:
                break
    for (variable, way), (own, _) in pending.items():
        values = program.minimise({variable: way})
        if values and (own is None or not _is_same(values[variable], own)):
            ends[variable, way] = End(values[variable], program.binding_rows())
    return ends
