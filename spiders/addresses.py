"""Which site an address belongs to, and where a mirror serves it."""

from collections.abc import Collection
from urllib.parse import urldefrag, urljoin, urlsplit


def site_of(url: str) -> str:
    """The host, with any port, and without `www.`: a site may answer under both names."""
    netloc = urlsplit(url).netloc.lower()
    return netloc.removeprefix("www.").removesuffix(":443").removesuffix(":80")


def redirect_target(url: str, location: str, mirror: str | None, sites: Collection[str]) -> str:
    """The real address that a redirect leads to. A mirror may give it in its own terms or in the site's."""
    if mirror:
        prefix = f"{mirror.rstrip('/')}/"
        on_mirror = urljoin(prefix, location) if location.startswith("/") else location
        if on_mirror.startswith(prefix):
            real = f"https://{on_mirror.removeprefix(prefix)}"
            if location.startswith(prefix) or site_of(real) in sites:
                location = real
    return urldefrag(urljoin(url, location)).url
