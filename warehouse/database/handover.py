"""DuckDB writes on a thread of its own, while the build works out what comes next."""

import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from queue import SimpleQueue
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")
_TURN_SECONDS = 0.00005
"""DuckDB needs Python's lock many times in each statement, and would wait 5 ms for it every time."""


def hand_over(items: Iterable[T], consumer: Callable[[Iterator[T]], R]) -> R:
    """`consumer(items)`, which takes each item while this thread makes the next. Either may raise."""
    waiting, making = SimpleQueue[T | None](), Future[None]()

    def received() -> Iterator[T]:
        while (item := waiting.get()) is not None:
            yield item
        # If the maker failed this raises, so the consumer never takes some of the items for all.
        making.result()

    with ExitStack() as on_exit:
        on_exit.callback(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(_TURN_SECONDS)
        pool = on_exit.enter_context(ThreadPoolExecutor(1))
        on_exit.callback(waiting.put, None)
        on_exit.callback(making.cancel)
        consuming = pool.submit(consumer, received())
        for item in items:
            waiting.put(item)
        making.set_result(None)
    return consuming.result()
