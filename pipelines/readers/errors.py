"""What any reader raises for a file that it cannot use at all."""

from warehouse.errors import InputError


class UnreadableError(InputError, ValueError):
    """The bytes are not what this reader reads; the message says why."""
