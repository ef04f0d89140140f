"""Failures that are shown to the user as a message, with the exit status of each."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError

EXIT_FAILED = 1
EXIT_BAD_INPUT = 2
EXIT_INCOMPLETE = 3


class FabricscopeError(Exception):
    """The work failed and nothing changed."""

    exit_status = EXIT_FAILED


class InputError(FabricscopeError):
    """Bad usage or bad input; nothing was stored."""

    exit_status = EXIT_BAD_INPUT


class DiskError(FabricscopeError):
    """The disk is full, or cannot be written to."""


def describe_errors(error: "ValidationError") -> str:
    return "; ".join(
        f"{'.'.join(map(str, item['loc']))}: {item['msg'].removeprefix('Value error, ')}".removeprefix(": ")
        for item in error.errors()
    )
