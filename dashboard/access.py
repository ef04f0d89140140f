"""Who may change data. Every write that a page makes calls `require_editor` first."""

import getpass
import re
from ipaddress import ip_address
from urllib.parse import urlsplit

import streamlit as st

from dashboard import data
from warehouse.errors import FabricscopeError
from warehouse.home.folder import Home
from warehouse.home.settings import load_settings

_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP")
_TENANT = re.compile(r"https://[^/]+/([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?:/|$)", re.IGNORECASE)
_MICROSOFT_PERSONAL_ACCOUNTS = "9188040d-6c67-4c5b-b112-36a304b66dad"


class ReadOnlyError(FabricscopeError):
    """This reader may not change anything."""


def require_editor() -> str:
    """The name to record with a change. Raises `ReadOnlyError` unless this reader is known to be allowed."""
    if day := data.as_of():
        raise ReadOnlyError(f"This is a read-only view as of {day}. Go back to today to make changes.")
    if not is_shared():
        return _local_user()
    if not can_sign_in():
        raise ReadOnlyError(
            "This dashboard is read-only, because it is shared over a network. Make changes with the "
            "command line on its machine, or set up sign-in and a list of editors."
        )
    email = str(st.user.get("email") or "")
    if st.user.get("is_logged_in") is not True:
        raise ReadOnlyError("This dashboard is read-only until you sign in as an editor, in the sidebar.")
    if not _is_verified() or email.lower() not in _editors():
        raise ReadOnlyError(
            f"This dashboard is read-only for you: {email or 'your account'} is not a verified address "
            "on its list of editors. Ask whoever runs it to add you."
        )
    return email


def _is_verified() -> bool:
    """Where a provider serves many tenants, the administrator of any of them can give a user any address."""
    if (claim := st.user.get("email_verified")) is not None:
        return str(claim).lower() == "true"
    issuer = str(st.user.get("iss") or "")
    if issuer and issuer == load_settings(Home.open()).trusted_issuer:
        return True
    # A token names its own tenant even when it came through /common, so the set-up must name the same one.
    tenant = _tenant_in(issuer)
    if tenant in (None, _MICROSOFT_PERSONAL_ACCOUNTS):
        return False
    return tenant == _tenant_in(st.secrets.get("auth", {}).get("server_metadata_url", ""))


def _tenant_in(address: str) -> str | None:
    found = _TENANT.match(address)
    return found[1].lower() if found else None


def refusal() -> str | None:
    """Why this reader may not write, or None if they may."""
    try:
        require_editor()
    except FabricscopeError as error:
        return str(error)
    return None


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def is_shared() -> bool:
    """Whether the reader may be someone else than this machine's user. No address means every address."""
    headers = st.context.headers
    origin = headers.get("Origin")
    return (
        not is_loopback(st.get_option("server.address"))
        or any(headers.get(name) for name in _PROXY_HEADERS)
        or bool(origin and not is_loopback(urlsplit(origin).hostname))
    )


def can_sign_in() -> bool:
    # Streamlit has this key only where its sign-in is configured.
    return "is_logged_in" in st.user and bool(_editors())


def _editors() -> set[str]:
    return {address.strip().lower() for address in load_settings(Home.open()).editors.split(",")} - {""}


def _local_user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "dashboard"
