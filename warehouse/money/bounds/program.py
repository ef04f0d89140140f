"""One connected part of a problem, held in HiGHS."""

import math
from collections.abc import Iterable, Sequence

import highspy
import numpy as np
from numpy.typing import NDArray

from warehouse.money.bounds.problem import Inequality

Array = NDArray[np.float64]
_TINY = 1e-9
_VIOLATION = 1e-7
_DUAL, _PRIMAL = 1, 4


class Program:
    def __init__(self, floors: dict[int, float], rows: Sequence[Inequality]) -> None:
        self.rows = rows
        self.columns = {variable: column for column, variable in enumerate(floors)}
        self._costed: list[int] = []
        self._highs = highspy.Highs()
        # Presolve would discard the basis that makes each next solve quick, and the proof of a conflict.
        for option, value in (("output_flag", False), ("presolve", "off"), ("threads", 1)):
            self._highs.setOptionValue(option, value)
        self._highs.addVars(len(floors), list(floors.values()), [math.inf] * len(floors))
        columns = [self.columns[variable] for row in rows for variable, _ in row.terms]
        weights = [weight for row in rows for _, weight in row.terms]
        starts = np.cumsum([0, *(len(row.terms) for row in rows[:-1])])
        bounds = [row.bound for row in rows]
        self._highs.addRows(len(rows), bounds, [math.inf] * len(rows), len(weights), starts, columns, weights)

    def minimise(self, costs: dict[int, float]) -> Sequence[float] | None:
        """Each column's value at the optimum, or None if there is none."""
        changes = dict.fromkeys(self._costed, 0.0) | costs
        self._highs.changeColsCost(len(changes), list(changes), list(changes.values()))
        self._costed = list(costs)
        self._highs.run()
        if self._highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return None
        values: list[float] = self._highs.getSolution().col_value
        return values

    def binding_rows(self) -> list[int]:
        """The rows that hold the last optimum where it is."""
        duals = np.abs(self._highs.getSolution().row_dual)
        return [int(row) for row in np.flatnonzero(duals > _TINY)]


class FeasibleProgram(Program):
    """Rows that are known to hold together, over variables that are at least zero, for many costs in turn.

    The primal simplex goes on from the last optimum, and a row about one variable costs nothing as its limit.
    """

    def __init__(self, variables: int, rows: Sequence[Inequality]) -> None:
        floors, ceilings = [0.0] * variables, [math.inf] * variables
        for row in rows:
            if len(row.terms) == 1:
                ((variable, weight),) = row.terms
                if weight > 0:
                    floors[variable] = max(floors[variable], row.bound / weight)
                elif weight < 0:
                    ceilings[variable] = min(ceilings[variable], row.bound / weight)
        super().__init__(dict(enumerate(floors)), [row for row in rows if len(row.terms) > 1])
        self._floors, self._ceilings = np.array(floors), np.maximum(floors, ceilings)
        self._highs.changeColsBounds(variables, range(variables), self._floors, self._ceilings)
        self._highs.setOptionValue("simplex_scale_strategy", 0)
        self._highs.setOptionValue("primal_simplex_bound_perturbation_multiplier", 0.0)

    def least(self, weights: Array, known: Sequence[float]) -> Array:
        """The least of each row's weighted sum. `known` is a feasible point to start from."""
        limits = np.where(weights > 0, self._floors, np.where(weights < 0, self._ceilings, 0.0))
        allowed = (weights * limits).sum(axis=1)
        least = weights @ np.asarray(known)
        # The longest sums go first: they push their parts to their own limits, and those need no solve.
        for row in np.argsort(-np.count_nonzero(weights, axis=1), kind="stable").tolist():
            if least[row] > allowed[row] + _TINY:
                columns = np.flatnonzero(weights[row])
                costs = dict(zip(columns.tolist(), weights[row, columns].tolist(), strict=True))
                if values := self.minimise(costs):
                    least = np.minimum(least, weights @ values)
        return np.asarray(least)

    def minimise(self, costs: dict[int, float]) -> Sequence[float] | None:
        # Unperturbed, the primal simplex can stall at a corner where many rows meet.
        for strategy in (_PRIMAL, _DUAL):
            self._highs.setOptionValue("simplex_strategy", strategy)
            if values := super().minimise(costs):
                return values
        return None


class ElasticProgram(Program):
    """A program whose statements may each be broken at a cost, unless they are held firm."""

    def __init__(self, floors: dict[int, float], rows: Sequence[Inequality]) -> None:
        self.statements = sorted({row.statement for row in rows if row.statement is not None})
        slacks = {-1 - statement: 0.0 for statement in self.statements}
        super().__init__(floors | slacks, [self._with_slack(row) for row in rows])
        self._slack = {statement: self.columns[-1 - statement] for statement in self.statements}

    @staticmethod
    def _with_slack(row: Inequality) -> Inequality:
        return row if row.statement is None else row._replace(terms=(*row.terms, (-1 - row.statement, 1.0)))

    def broken(self, firm: Iterable[int], among: Sequence[int] = ()) -> list[int] | None:
        """Which of `among` must give way, the weakest by choice. None if the firm ones contradict."""
        unbreakable = set(firm)
        limits = [0.0 if statement in unbreakable else math.inf for statement in self.statements]
        self._highs.changeColsBounds(len(limits), list(self._slack.values()), [0.0] * len(limits), limits)
        values = self.minimise(
            {self._slack[s]: 1 + 100 * place / len(among) for place, s in enumerate(among)}
        )
        if values is None:
            return None
        return [statement for statement in among if values[self._slack[statement]] > _VIOLATION]

    def proof(self) -> set[int]:
        """After firm statements were found to contradict: the ones that HiGHS used to show it."""
        _, exists, ray = self._highs.getDualRay()
        used = (
            [self.rows[int(row)].statement for row in np.flatnonzero(np.abs(ray) > _TINY)] if exists else []
        )
        return {statement for statement in used if statement is not None}
