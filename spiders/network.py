"""Whom to trust and which proxy to take, for everything that leaves the machine. It never imports Scrapy."""

import os
import ssl
import urllib.request
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import certifi
import httpx
import truststore

from warehouse.errors import InputError

CERTIFICATE_VARIABLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE")
# The ends of the names under which Python reads the settings of Windows and of macOS.
_SYSTEM_SETTINGS = ("registry", "macosx_sysconf")


def own_certificates() -> dict[str, str]:
    """The files that the user has named, by variable."""
    return {name: os.environ[name] for name in CERTIFICATE_VARIABLES if os.environ.get(name)}


def tls_context() -> ssl.SSLContext:
    """Trusts the system's store, certifi, and the user's own files."""
    return _trusting(tuple(own_certificates().items()))


@cache
def _trusting(own: tuple[tuple[str, str], ...]) -> ssl.SSLContext:
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(certifi.where())
    for name, path in own:
        try:
            if Path(path).is_dir():
                context.load_verify_locations(capath=path)
            else:
                context.load_verify_locations(path)
        except OSError as error:
            reason = (
                "it holds no certificate in PEM form" if isinstance(error, ssl.SSLError) else error.strerror
            )
            raise InputError(f"{name} names {path}, which cannot be used: {reason}.") from error
    return context


def proxy_for(url: str) -> httpx.Proxy | None:
    """None for a direct connection. Printing its `url` shows no password."""
    parts = urlsplit(url)
    if not (address := _proxy_address(parts.scheme, parts.netloc.rpartition("@")[2])):
        return None
    try:
        proxy = httpx.URL(address if "://" in address else f"http://{address}")
    except httpx.InvalidURL:
        proxy = httpx.URL()
    if proxy.scheme not in ("http", "https") or not proxy.host or (proxy.port or 0) > 65535:
        raise InputError(
            f"The proxy's address cannot be used. Set {parts.scheme.upper()}_PROXY to http://HOST:PORT or "
            "https://HOST:PORT, with any sign in a password percent-encoded."
        )
    return httpx.Proxy(proxy, ssl_context=tls_context() if proxy.scheme == "https" else None)


def _proxy_address(scheme: str, host: str) -> str | None:
    """Unlike `getproxies`, this still sees the system's proxy when NO_PROXY is set, as it is for Prefect."""
    named = urllib.request.getproxies_environment()
    if urllib.request.proxy_bypass_environment(host, named):  # type: ignore[attr-defined]
        return None
    if address := named.get(scheme) or named.get("all"):
        return address
    for settings in _SYSTEM_SETTINGS:
        if system_proxies := getattr(urllib.request, f"getproxies_{settings}", None):
            address = system_proxies().get(scheme)
            bypass = getattr(urllib.request, f"proxy_bypass_{settings}")
            return address if address and not bypass(host) else None
    return None


def client_for(url: str, timeout: float) -> httpx.Client:
    """For a request outside a crawl, such as the webhook's. It follows no redirect."""
    return httpx.Client(verify=tls_context(), proxy=proxy_for(url), timeout=timeout, trust_env=False)
