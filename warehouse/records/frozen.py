"""A frozen dataclass for what a build makes by the ten thousand."""

import copyreg
from collections.abc import Callable
from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True)
def frozen(*, eq: bool = True) -> Callable[[type[T]], type[T]]:
    """The type checker alone holds it frozen: Python's own guard makes each one ten times as slow to make.

    It has two fields or more. It is pickled as its arguments, since its own state is slower both ways.
    """

    def decorate(plain: type[T]) -> type[T]:
        kind: Any = dataclass(slots=True, eq=eq, unsafe_hash=eq)(plain)
        arguments = attrgetter(*(field.name for field in fields(kind)))
        copyreg.pickle(kind, lambda item: (kind, arguments(item)))
        return kind  # type: ignore[no-any-return]

    return decorate
