"""Why an address gave nothing to store. Each message is shown to the user after the address."""

import socket
import ssl
from collections.abc import Iterator

import httpx

CUT_OFF = "the body was cut off"
UNTRUSTED = "the certificate is not trusted"
PROXY = "The proxy"
"""How every fault of a proxy begins."""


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


class Refused(Halted):
    """A proxy or a web filter stands in the way, so the site is asked nothing more in this run."""


class Blocked(Halted):
    """The SEC has blocked us."""


def too_large(limit_bytes: int) -> Fault:
    return Fault(f"the body is larger than the limit of {limit_bytes / 1e6:g} MB")


def proxy_refusal(status: str, proxy: httpx.Proxy | None = None) -> Fault:
    """`status` is the proxy's own, such as "403 Forbidden"."""
    name = f"{PROXY} {proxy.url}" if proxy else PROXY
    if status.startswith("407"):
        return Refused(
            f"{name} asks for a sign-in (HTTP 407). Set HTTPS_PROXY to http://USER:PASSWORD@HOST:PORT; "
            "one that takes only a Windows sign-in needs a local relay."
        )
    if status.startswith("5"):
        return Transient(f"{name} could not reach the site (HTTP {status[:60]})")
    return Refused(f"{name} refuses this site (HTTP {status[:60]}). Ask for it to be allowed.")


def network_fault(error: Exception, proxy: httpx.Proxy | None) -> Fault:
    """For an error on the way to a reply."""
    if isinstance(error, httpx.ProxyError):
        return proxy_refusal(str(error), proxy)
    causes = list(_causes(error))
    for cause in causes:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return Fault(
                f"{UNTRUSTED} ({getattr(cause, 'verify_message', cause)}). "
                "If your firm inspects traffic, set SSL_CERT_FILE to its root certificate"
            )
    if not isinstance(error, httpx.ConnectError):
        return Transient("the connection was reset")
    if any(isinstance(cause, socket.gaierror) for cause in causes):
        reason = "the host's name could not be resolved"
    elif any(isinstance(cause, ConnectionRefusedError) for cause in causes):
        reason = "the connection was refused"
    elif any(isinstance(cause, ssl.SSLError) for cause in causes):
        reason = "no secure connection could be made"
        if proxy and proxy.url.scheme == "https":
            reason += "; most proxies' addresses start with http://, even in HTTPS_PROXY"
    else:
        reason = f"no connection could be made ({causes[-1]})"
    return Transient(f"{PROXY} {proxy.url} gave no way through: {reason}" if proxy else reason)


def _causes(error: BaseException) -> Iterator[BaseException]:
    yield error
    if isinstance(error, BaseExceptionGroup):
        yield from _causes(error.exceptions[0])
    elif earlier := error.__cause__ or error.__context__:
        yield from _causes(earlier)
