"""What a quantity in a sentence claims. Whom or what it is about is for the market and vendor readers."""

from dataclasses import dataclass, field
from typing import Literal, TypeVar

from pipelines.readers.prose.syntax.clauses import Clause
from pipelines.readers.prose.syntax.times import Clock
from pipelines.readers.prose.syntax.tokens import Quantity, Token, Tokens, UnclearError, When, has
from warehouse.records.periods import Span

Role = Literal["level", "run_rate", "change", "growth", "share", "rank", "ports", "ignored", "unclear"]
T = TypeVar("T")

SEVERAL_YEARS, OTHER_BASIS = "several_years", "other"
_BASES = {1: "qoq", 4: "yoy"}


@dataclass(frozen=True)
class Claim:
    clause: Clause
    index: int
    quantity: Quantity
    role: Role = "unclear"
    is_decline: bool = False
    whole: tuple[Token, ...] = ()
    """For a share, the words that say of what."""
    basis: str | None = None
    baseline: When | None = None
    """The period that growth is measured from."""
    times: tuple[When, ...] = ()
    forward: bool = False
    is_past: bool = False
    compared_to: "Claim | None" = field(default=None, repr=False)
    """For "up from $4B", the claim that it is the past of."""

    @property
    def tokens(self) -> Tokens:
        return self.clause.tokens

    @property
    def token(self) -> Token:
        return self.tokens[self.index]

    @property
    def before(self) -> Tokens:
        return self.tokens[: self.index]

    @property
    def after(self) -> Tokens:
        return self.tokens[self.index + 1 :]

    @property
    def signed(self) -> Quantity:
        is_unsigned = self.quantity.unit != "multiple" and self.quantity.value >= 0
        return self.quantity.negated() if self.is_decline and is_unsigned else self.quantity

    def chosen(self, options: list[T]) -> list[T]:
        """Its own one of the things that are listed "respectively"; otherwise all of them."""
        choice = self.token.choice
        return [options[choice[0]]] if choice and choice[1] == len(options) else options

    def periods(self, clock: Clock, default: Span | None) -> list[Span]:
        if self.compared_to and self.times:
            own = self.compared_to.periods(clock, default)[-1]
            return [clock.earlier(when, own) for when in self.chosen(list(self.times))]
        if times := self.chosen(list(self.times)):
            if len(times) > 1 and self.quantity.is_money and not has(self.tokens, "flag", "each"):
                raise UnclearError("it may be the sum of several periods")
            return [clock.place(when, forward=self.forward) for when in times]
        if default is None:
            raise UnclearError("it names no period")
        return [default]

    def growth_basis(self, clock: Clock, period: Span) -> str | None:
        """yoy or qoq, or None if the words do not say."""
        if self.basis == SEVERAL_YEARS or period.length > 4:
            raise UnclearError("its growth is over several years")
        basis = self.basis
        if self.baseline and not basis:
            earlier = clock.earlier(self.baseline, period)
            gap = period.last - earlier.last if earlier.length == period.length else 0
            # "Up 20% from 2026", said of a quarter of 2027, means the same quarter.
            is_last_year = earlier.length == 4 and earlier.last // 4 == period.last // 4 - 1
            basis = "yoy" if is_last_year else _BASES.get(gap, OTHER_BASIS)
        if basis == OTHER_BASIS or (basis == "qoq" and period.length > 1):
            raise UnclearError("its growth is against neither the year before nor the quarter before")
        return basis
