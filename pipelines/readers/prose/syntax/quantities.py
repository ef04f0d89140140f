"""Join numbers with the words that belong to them: fractions, multiples, ranges and hedges."""

from dataclasses import replace
from decimal import Decimal
from typing import cast

from pipelines.readers.prose.syntax.tokens import Quantity, Token, Tokens, at, beside, has, seek
from warehouse.records.fields import Qualifier, money_unit

SPELT, BEFORE_NOUN, THRESHOLD = "spelt", "before_noun", "threshold"
"""Values of a quantity's token: it is a word such as "doubled"; its whole follows with no "of"; it is passed,
as in "fell below 20%", and is not the size of the move."""
_THRESHOLDS = ("above", "below", "past", "beyond", "under")
MOST = Quantity(Decimal(50), "percent", "range", Decimal(100))


def join_quantities(tokens: Tokens) -> list[Token]:
    spelt = [_spelt_quantity(tokens, index) for index in range(len(tokens))]
    return _with_hedges(_with_ranges(spelt))


def _spelt_quantity(tokens: Tokens, index: int) -> Token:
    token = tokens[index]
    if token.kind == "multiple":
        return replace(
            token, kind="quantity", value=SPELT, quantity=Quantity(Decimal(token.value), "multiple")
        )
    if token.kind == "fraction":
        return _fraction(token, at(tokens, index - 1), at(tokens, index + 1))
    if token.kind == "number" and token.quantity and token.quantity.unit in ("thousand", "million"):
        noun = beside(tokens, index, 1, ("filler", "speed"))
        if noun.is_a("noun", "ports") or (
            noun.kind not in ("word", "quantity") and has(tokens[:index], "noun", "ports")
        ):
            return replace(
                token, kind="quantity", quantity=token.quantity._replace(unit=f"{token.quantity.unit}_ports")
            )
    if token.text.lower() == "year" and at(tokens, index - 1).text == "a" and at(tokens, index - 2).quantity:
        return Token("basis", "annual", token.text)
    return token


def _fraction(token: Token, before: Token, after: Token) -> Token:
    """ "A third" is a fraction in "a third of sales" and "nearly a third", but not in "a third supplier"."""
    words = token.text.lower()
    has_whole = after.is_a("prep", "of") or after.is_a("noun", "share")
    is_thing = after.kind in ("noun", "fabric", "scope") or after.is_a("filler", "trade")
    has_noun = is_thing and (words == "most" or len(words.split()) > 2)
    is_led_in = before.hedge or before.is_a("verb", "holds") or before.is_a("prep", "from", "to", "by")
    value = BEFORE_NOUN if has_noun else ""
    if token.value == "most":
        is_share = words != "most" or ((has_whole or has_noun) and before.text.lower() != "the")
        return Token("quantity", value, token.text, MOST) if is_share else Token("word", "most")
    if has_whole or has_noun or is_led_in:
        # Nobody who says "a third" means 33.3% to the digit.
        return Token("quantity", value, token.text, Quantity(Decimal(token.value), "percent", "about"))
    return Token("ordinal", "3", token.text) if words == "a third" else Token("filler", "plain")


def _with_ranges(tokens: Tokens) -> list[Token]:
    joined: list[Token] = []
    index = 0
    while index < len(tokens):
        quantity = _range_at(tokens, index)
        joined.append(Token("quantity", quantity=quantity) if quantity else tokens[index])
        index += 3 if quantity else 1
    return joined


def _range_at(tokens: Tokens, index: int) -> Quantity | None:
    low, link, high = tokens[index].quantity, at(tokens, index + 1), at(tokens, index + 2).quantity
    if not low or not high or not high.unit or high.unit == "rank":
        return None
    before = beside(tokens, index, -1)
    is_announced = before.text.lower() == "between" or before.is_a("flag", "range")
    is_dashed = link.is_a("mark", "-") or (link.is_a("mark", "dash") and link.text in "-–")
    is_linked = link.is_a("prep", "to") or is_dashed or (link.is_a("joint", "and") and is_announced)
    # "From 20% to 30%" and "rose $2B to $10B" are movements.
    follows_move = beside(tokens, index, -1, ("filler", "prep")).kind == "direction"
    is_rise = low.is_money and link.kind == "prep" and follows_move and not before.is_a("prep", "to")
    is_movement = before.is_a("prep", "from") or (is_rise and not is_announced)
    return _spanning(low, high) if is_linked and not is_movement else None


def _spanning(low: Quantity, high: Quantity) -> Quantity | None:
    low_money, high_money = money_unit(low.unit), money_unit(high.unit)
    unit, top = high.unit, high.value
    if low_money and high.unit in ("million", "billion"):
        unit = f"{low_money[0].lower()}_{high.unit}"
    elif low_money and high_money and 1 < low_money[1] < high_money[1]:
        unit, top = low.unit, (high.value * (high_money[1] // low_money[1])).quantize(low.value)
    elif low.unit not in ("", high.unit) and not (low_money and high_money and low_money[1] == 1):
        return None
    if top < low.value < 0:
        return Quantity(top, unit, "range", low.value)
    return Quantity(low.value, unit, "range", top) if low.value < top else None


def _with_hedges(tokens: Tokens) -> list[Token]:
    hedged = list(tokens)
    spent: set[int] = set()
    for index, token in enumerate(tokens):
        if token.kind != "quantity" or not token.quantity or token.quantity.unit == "rank":
            continue
        qualifier, used = _hedge_of(tokens, index)
        spent.update(used)
        if qualifier and token.quantity.high is None and index not in spent:
            value = THRESHOLD if beside(tokens, index, -1).text.lower() in _THRESHOLDS else token.value
            hedged[index] = replace(token, value=value, quantity=token.quantity._replace(qualifier=qualifier))
    return [token for index, token in enumerate(hedged) if index not in spent]


def _hedge_of(tokens: Tokens, index: int) -> tuple[Qualifier | None, list[int]]:
    """The hedge of the quantity here, and the places of the tokens that only serve to say it."""
    after = seek(tokens, index, 1, ("mark",))
    if at(tokens, after).is_a("flag", "tolerance"):
        # The printed tolerance stays in the sentence; the record has no column for it.
        return "about", list(range(index + 1, after + 2))
    closing = seek(tokens, index, 1, ("quantity", "joint", "mark"))
    if at(tokens, closing).is_a("flag", "respectively") and beside(tokens, closing, 1, ("mark",)).is_a(
        "flag", "tolerance"
    ):
        return "about", []
    following = at(tokens, index + 1)
    is_plus = following.text.lower() == "plus" and at(tokens, index + 2).kind != "quantity"
    if following.kind == "after_hedge" or is_plus:
        return "more_than" if is_plus else cast(Qualifier, following.value), [index + 1]
    start = seek(tokens, index, -1)
    before = at(tokens, start)
    if before.hedge:
        return before.hedge, [] if before.kind == "verb" else [start]
    return None, []
