"""A frozen dataclass for what a build makes by the ten thousand."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True)
def frozen(*, eq: bool = True) -> Callable[[type[T]], type[T]]:
    """The type checker alone holds it frozen: Python's own guard makes each one ten times as slow to make."""
    return dataclass(slots=True, eq=eq, unsafe_hash=eq)
