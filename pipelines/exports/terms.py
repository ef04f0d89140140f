"""Arithmetic that yields a spreadsheet formula and its value at once, so that the two cannot differ."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

_SUM, _PRODUCT, _ATOM = range(3)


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


Operand = Term | int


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
    return operand if isinstance(operand, Term) else Term(str(operand), operand)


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
    return Term(f"ROUND({operand.formula},{places})", round(operand.value, places))


def quotient_or_one(dividend: int, divisor: Term) -> Term:
    value = dividend / divisor.value if divisor.value else 1
    return Term(f"IF({divisor.formula}=0,1,{dividend}/{divisor.formula})", value)


def first_fault(*faults: tuple[Term, Term, str]) -> TextFormula:
    """The words of the first pair whose left term is above its right, or else "OK"."""
    verdict = TextFormula('"OK"', "OK")
    for left, right, words in reversed(faults):
        formula = f'IF({left.formula}>{right.formula},"{words}",{verdict.formula})'
        verdict = TextFormula(formula, words if left.value > right.value else verdict.value)
    return verdict
