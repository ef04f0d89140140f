"""Processes forked from one that has done the imports, which take far longer than a small crawl does."""

import multiprocessing
import os
import sys
from contextlib import contextmanager
from multiprocessing.connection import Connection

CAN_FORK = "forkserver" in multiprocessing.get_all_start_methods()
_PRELOADED = [
    "pytest",
    "spiders.crawler",
    "scrapy.core.engine",
    "scrapy.downloadermiddlewares.cookies",
    "aiohttp.web",
    "anyio._backends._asyncio",
    "httpcore",
    "twisted.internet.asyncioreactor",
    "pipelines.flows.plan",
    "pipelines.flows.steps",
    "pipelines.load.gather",
    "warehouse.assemble",
    "warehouse.database.publish",
]


def fork(function, *arguments, stdout=None, stderr=None):
    """The started process. It has this one's environment; `stdout` and `stderr` are open files."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(_PRELOADED)
    streams = {
        number: Connection(os.dup(file.fileno())) for number, file in ((1, stdout), (2, stderr)) if file
    }
    process = context.Process(target=_enter, args=(dict(os.environ), streams, function, arguments))
    process.start()
    for stream in streams.values():
        stream.close()
    return process


def _enter(environment, streams, function, arguments):
    os.environ.clear()
    os.environ.update(environment)
    sys.dont_write_bytecode = True
    for number, stream in streams.items():
        os.dup2(stream.fileno(), number)
    function(*arguments)


@contextmanager
def forked_crawl(_module, orders, *, stdout, stderr):
    """In place of `child_process`: the same crawl, but forked, and without the SEC's pace."""
    reading, writing = os.pipe()
    with os.fdopen(writing, "wb") as pipe:
        process = fork(_crawl, orders, stdout=pipe, stderr=stderr)
    with os.fdopen(reading, "rb") as process.stdout:
        try:
            yield process
        finally:
            process.kill()
            process.join()


def _crawl(orders):
    from spiders.crawler import run
    from spiders.middleware import sec_access

    sec_access.GAP_SECONDS = 0
    run(orders)
