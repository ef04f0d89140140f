"""Arithmetic that yields a spreadsheet formula and its value at once, so that the two cannot differ."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from math import isclose
from typing import NamedTuple

from warehouse.errors import FabricscopeError

_SUM, _PRODUCT, _ATOM = range(3)
MILLION = 1_000_000


@dataclass(frozen=True)
class Term:
    formula: str
    value: float
    binding: int = _ATOM
    """How tightly it holds together, which decides where brackets go."""

    def _joined(self, sign: str, other: "Operand", apply: Callable[[float, float], float]) -> "Term":
        other, binding = term(other), _SUM if sign in "+-" else _PRODUCT
        left = self.formula if self.binding >= binding else f"({self.formula})"
        right = other.formula if other.binding > binding else f"({other.formula})"
        return Term(f"{left}{sign}{right}", apply(self.value, other.value), binding)

    def __add__(self, other: "Operand") -> "Term":
        return self._joined("+", other, operator.add)

    def __sub__(self, other: "Operand") -> "Term":
        return self._joined("-", other, operator.sub)

    def __mul__(self, other: "Operand") -> "Term":
        return self._joined("*", other, operator.mul)

    def __truediv__(self, other: "Operand") -> "Term":
        return self._joined("/", other, operator.truediv)


Operand = Term | float


class TextFormula(NamedTuple):
    """A formula whose result is words."""

    formula: str
    value: str


class Ends(NamedTuple):
    low: Term
    mid: Term
    high: Term

    def each(self, change: Callable[[Term], Term]) -> "Ends":
        return Ends(*map(change, self))

    def times(self, other: "Ends") -> "Ends":
        """Low × low and high × high: neither range may go below zero."""
        return Ends(*map(operator.mul, self, other))


def term(operand: Operand) -> Term:
    if isinstance(operand, Term):
        return operand
    return Term(f"{operand:.15G}", operand, _SUM if operand < 0 else _ATOM)


def _call(name: str, apply: Callable[[list[float]], float], operands: Iterable[Operand]) -> Term:
    terms = [term(operand) for operand in operands] or [term(0)]
    if len(terms) == 1:
        return terms[0]
    return Term(f"{name}({','.join(item.formula for item in terms)})", apply([item.value for item in terms]))


def least(*operands: Operand) -> Term:
    return _call("MIN", min, operands)


def greatest(*operands: Operand) -> Term:
    return _call("MAX", max, operands)


def added(operands: Iterable[Operand]) -> Term:
    return _call("SUM", sum, operands)


def added_ends(ranges: list[Ends]) -> Ends:
    return Ends(*(added(ends[position] for ends in ranges) for position in range(3)))


def rounded(operand: Term, places: int) -> Term:
    return Term(f"ROUND({operand.formula},{places})", round(operand.value, places) or 0.0)


def absolute(operand: Term) -> Term:
    return Term(f"ABS({operand.formula})", abs(operand.value))


def power(base: Term, exponent: float) -> Term:
    return base if exponent == 1 else Term(f"POWER({base.formula},{exponent:g})", base.value**exponent)


def if_positive(test: Term, then: Operand, otherwise: Operand) -> Term:
    then, otherwise = term(then), term(otherwise)
    value = then.value if test.value > 0 else otherwise.value
    return Term(f"IF({test.formula}>0,{then.formula},{otherwise.formula})", value)


def quotient(dividend: Operand, divisor: Term, *, otherwise: float = 0) -> Term:
    """`otherwise` is for a divisor of zero."""
    divided = term(dividend) / replace(divisor, value=divisor.value or 1)
    return if_positive(divisor, divided, otherwise)


def require_equal(found: Term, wanted: float, name: str, unit: float = 1) -> None:
    """Stops the export unless a formula, in that unit, is within a dollar of the warehouse's figure."""
    if not isclose(found.value * unit, wanted, rel_tol=1e-9, abs_tol=1):
        raise FabricscopeError(
            f"The workbook's formulas give {found.value * unit:,.0f} for {name}, and the warehouse "
            f"{wanted:,.0f}, so no workbook was made. The views can still be exported as CSV."
        )


@dataclass
class Check:
    """Faults in words, each with the terms that are above zero when it occurs."""

    faults: dict[str, list[Term]] = field(default_factory=dict)

    def add(self, words: str, excess: Term) -> None:
        if excess not in self.faults.setdefault(words, []):
            self.faults[words].append(excess)

    def include(self, other: "Check") -> None:
        for words, terms in other.faults.items():
            for excess in terms:
                self.add(words, excess)

    def verdict(self, passed: str = "OK") -> TextFormula:
        """The words of the first fault that occurs."""
        verdict = TextFormula(f'"{passed}"', passed)
        for words, terms in reversed(self.faults.items()):
            worst = rounded(greatest(*terms), 4)
            formula = f'IF({worst.formula}>0,"{words}",{verdict.formula})'
            verdict = TextFormula(formula, words if worst.value > 0 else verdict.value)
        return verdict
