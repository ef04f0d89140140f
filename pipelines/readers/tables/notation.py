"""What a file shows of its own way of writing numbers and dates, so that 1,234 and 03/04 need no guess."""

from dataclasses import dataclass, field
from typing import Literal

DecimalMark = Literal["point", "comma"]
DateOrder = Literal["day-first", "month-first"]


class UndecidedError(Exception):
    """A cell can be read two ways, and the rest of the file has not been seen yet."""


class AmbiguousError(ValueError):
    """A number can be read two ways, and the whole file does not say which."""


@dataclass
class Notation:
    stated_mark: DecimalMark | None = None
    stated_order: DateOrder | None = None
    """The user's word, which settles what the file does not."""
    marks: set[DecimalMark] = field(default_factory=set)
    orders: set[DateOrder] = field(default_factory=set)
    """Those that some cell of the file can only be read by."""
    hints_at_comma: bool = False
    """Semicolons or dotted dates: the marks of a locale in which 1.234 is a thousand and more."""
    counts_from_1904: bool = False
    """The workbook's serial numbers of days begin then, and not in 1900."""
    is_complete: bool = False

    def decimal_mark(self) -> DecimalMark | None:
        if not (self.is_complete or self.stated_mark):
            raise UndecidedError
        return self.stated_mark or (next(iter(self.marks)) if len(self.marks) == 1 else None)

    def date_order(self) -> DateOrder | None:
        if not (self.is_complete or self.stated_order):
            raise UndecidedError
        return self.stated_order or (next(iter(self.orders)) if len(self.orders) == 1 else None)
