"""The least move from the start that satisfies some of the statements. It imports DAQP and NumPy."""

from collections.abc import Collection, Sequence

import daqp
import numpy as np
from numpy.typing import NDArray

from warehouse.money.market.problem import TOLERANCE, Problem, Sum

Array = NDArray[np.float64]
CARRY = 0.8
"""The part of one quarter's miss that is expected in the next."""
NARROWEST = 0.02
STRETCH = 10
"""No unknown goes under a tenth of its start or over ten times it. Shares and ranks all hold at zero."""
_NO_LIMIT = 1e30
_HAIR = 1e-9
"""Keeps an equation two inequalities. DAQP refuses to start on equations that repeat or contradict."""
_SOLVED = 1


def matrix(sums: Sequence[Sum], width: int) -> tuple[Array, Array]:
    """Each sum's weights, and its constant."""
    weights = np.zeros((len(sums), width))
    for row, amount in enumerate(sums):
        for index, weight in amount.terms:
            weights[row, index] = weight
    return weights, np.array([amount.constant for amount in sums])


class Distance:
    """Written in steps: the terms of the distance, so that it is their plain sum of squares.

    Each unknown that moves has a step, and so has each wish. The unknowns are `start + effects @ steps`.
    """

    def __init__(self, problem: Problem, moving: Collection[str] = ("free",)) -> None:
        self._problem, unknowns = problem, problem.unknowns
        self.start = np.array([item.start for item in unknowns])
        self.moves = np.array([item.hold in moving for item in unknowns])
        wholes = np.array([item.whole.at(self.start.tolist()) for item in unknowns])
        widths = np.array([item.high - item.low for item in unknowns])
        self._scales = np.where(self.moves, np.maximum(widths, NARROWEST), widths) * wholes / 4
        gaps, _ = matrix([item.part - item.whole * item.mid for item in unknowns], len(unknowns))
        self._per_miss = np.linalg.inv(gaps) * self._scales
        wishes = [place for place, row in enumerate(problem.rows) if row.kind == "wish"]
        effects = self._per_miss @ self._smoothing()
        self.effects = np.hstack([effects, np.zeros((len(unknowns), len(wishes)))])
        self.ceilings = np.maximum(STRETCH * self.start, np.array([item.high for item in unknowns]) * wholes)
        self._set_up(wishes)

    def _smoothing(self) -> Array:
        """Each miss from the steps: what is carried from the series' last miss, and a step of its own."""
        unknowns = self._problem.unknowns
        misses, latest = np.zeros((len(unknowns), len(unknowns))), dict[int, int]()
        for index in np.flatnonzero(self.moves).tolist():
            item, carried = unknowns[index], 0.0
            if (before := latest.get(item.series)) is not None:
                carried = CARRY ** (item.quarter - unknowns[before].quarter)
                misses[index] = carried * misses[before]
            misses[index, index] = (1 - carried**2) ** 0.5
            latest[item.series] = index
        return misses[:, self.moves]

    def _set_up(self, wishes: list[int]) -> None:
        rows, moves, self.size = self._problem.rows, self.moves, self.effects.shape[1]
        weights, constants = matrix([row.amount for row in rows], len(self.start))
        at_start = weights @ self.start + constants
        normals = np.vstack([weights @ self.effects, self.effects[moves]])
        normals[wishes, range(self.size - len(wishes), self.size)] = -1
        is_floor = np.array([row.kind == "floor" for row in rows], dtype=bool)
        lower = np.concatenate([-at_start, (self.start / STRETCH - self.start)[moves]])
        upper = np.concatenate([np.where(is_floor, np.inf, -at_start), (self.ceilings - self.start)[moves]])
        lengths = np.linalg.norm(normals, axis=1)
        # A row that nothing can move is true or false already, and the solver never sees it.
        self._live = lengths > TOLERANCE / 1000
        self._is_false = ~self._live & ((lower > TOLERANCE) | (upper < -TOLERANCE))
        lengths = lengths[self._live]
        self._normals = normals[self._live] / lengths[:, None]
        self._lower = lower[self._live] / lengths
        self._upper = np.minimum(upper[self._live] / lengths + _HAIR, _NO_LIMIT)
        self._model = daqp.Model()
        if self._live.any():
            self._model.setup(np.eye(self.size), np.zeros(self.size), self._normals, self._upper, self._lower)
            self._model.settings = {"primal_tol": 1e-9}
        self._multipliers = np.zeros(len(lengths))

    def solve(self, standing: Collection[int]) -> Array | None:
        """The unknowns under these statements. None if they cannot all hold."""
        stands, applies = set(standing), np.ones(len(self._live), dtype=bool)
        applies[: len(self._problem.rows)] = [stands.issuperset(row.statements) for row in self._problem.rows]
        if (applies & self._is_false).any():
            return None
        if self._live.any():
            applies = applies[self._live]
            self._model.update(
                bupper=np.where(applies, self._upper, _NO_LIMIT),
                blower=np.where(applies, self._lower, -_NO_LIMIT),
                sense=np.zeros(len(applies), dtype=np.intc),
            )
        return self.again(np.zeros(self.size))

    def again(self, noise: Array) -> Array | None:
        """The last solve, with each term of the distance measured from `noise`."""
        steps = noise
        if self._live.any():
            self._model.update(f=-noise)
            steps, _, outcome, details = self._model.solve()
            if outcome != _SOLVED:
                return None
            self._multipliers = np.array(details["lam"])
        return np.asarray(self.start + self.effects @ steps)

    def held_moves(self, noise: Array) -> Array:
        """What a miss in each unknown that is held, within its range, does to all of them."""
        return np.asarray(self._per_miss @ (np.clip(noise, -2, 2) * ~self.moves))

    def pulls(self) -> dict[int, Array]:
        """The last solve's move, split among its statements by their multipliers."""
        rows, places, pulls = self._problem.rows, np.flatnonzero(self._live), dict[int, Array]()
        for live in np.flatnonzero(np.abs(self._multipliers) > 1e-9):
            if places[live] < len(rows):
                owners = rows[places[live]].statements
                move = self.effects @ self._normals[live] * -self._multipliers[live]
                for owner in owners:
                    pulls[owner] = pulls.get(owner, 0) + move / len(owners)
        return pulls
