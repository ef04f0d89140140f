"""Why an address gave nothing to store. Each message is shown to the user after the address."""

from scrapy import exceptions
from twisted.internet.error import ConnectError
from twisted.web.client import RequestTransmissionFailed

from warehouse.home.settings import Settings


class Fault(Exception):
    """Asking again in this run would not help."""


class Transient(Fault):
    """Asking again may help."""


class Missing(Fault):
    """The site says that there is no such file."""


class Forbidden(Fault):
    """The site's robots.txt forbids it."""


class Barren(Fault):
    """A sound reply with nothing in it, which means that the source has moved or changed."""


class Halted(Fault):
    """Not about this address, and so named once, however many addresses it stops."""


class Blocked(Halted):
    """The SEC has blocked us."""


def too_large(limit_bytes: int) -> Fault:
    return Fault(f"the body is larger than the limit of {limit_bytes / 1e6:g} MB")


def network_fault(error: Exception, settings: Settings) -> Fault | None:
    """None for an error that is not the network's."""
    match error:
        case exceptions.DownloadTimeoutError():
            return Transient(f"timed out after {settings.request_timeout_seconds:g} s")
        case exceptions.DownloadCancelledError():
            return too_large(settings.max_download_bytes)
        case exceptions.ResponseDataLossError():
            return Transient("the body was cut off")
        case exceptions.CannotResolveHostError():
            return Transient("the host's name could not be resolved")
        case exceptions.DownloadConnectionRefusedError():
            return Transient("the connection was refused")
        case exceptions.DownloadFailedError() if any(word in str(error) for word in ("SSL", "Verification")):
            return Fault("no secure connection could be made: the certificate may not be valid")
        case exceptions.DownloadFailedError() | RequestTransmissionFailed():
            return Transient("the connection was reset")
        case ConnectError():
            return Transient(f"no connection could be made: {error}")
        case ValueError():
            return Fault(f"not a usable address: {error}")
    return None
