"""What any reader raises for a file that it cannot use at all."""


class UnreadableError(ValueError):
    """The bytes are not what this reader reads; the message says why."""
