from types import SimpleNamespace

import pytest
import streamlit as st

from dashboard import access
from dashboard.upkeep import refresh_job

EDITOR = {"is_logged_in": True, "email": "Ann@example.com", "email_verified": True}
OURS, THEIRS = "11111111-aaaa-2222-bbbb-333333333333", "44444444-cccc-5555-dddd-666666666666"
PERSONAL = "9188040d-6c67-4c5b-b112-36a304b66dad"


@pytest.fixture
def visitor(monkeypatch):
    def arrive(user=None, editors="", **headers):
        monkeypatch.setenv("FABRICSCOPE_EDITORS", editors)
        monkeypatch.setattr(st, "user", user or {})
        monkeypatch.setattr(st, "context", SimpleNamespace(headers=headers))

    return arrive


@pytest.mark.parametrize("address", ["127.0.0.1", "localhost", "::1"])
def test_on_loopback_the_machines_user_may_write(bind, visitor, monkeypatch, address):
    monkeypatch.setenv("LOGNAME", "sam")
    bind(address)
    visitor(Origin="http://localhost:8501")
    assert access.require_editor() == "sam"


@pytest.mark.parametrize("address", ["0.0.0.0", "::", "192.0.2.1", "localhost.example.com", "", None])
def test_any_other_address_is_read_only(bind, visitor, address):
    bind(address)
    visitor()
    with pytest.raises(access.ReadOnlyError, match="read-only"):
        access.require_editor()


@pytest.mark.parametrize(
    "headers", [{"X-Forwarded-For": "192.0.2.1"}, {"Origin": "https://desk.example.com"}]
)
def test_a_reader_who_comes_through_a_proxy_is_not_local(visitor, headers):
    visitor(**headers)
    assert "read-only" in access.refusal()


def test_a_signed_in_editor_may_write_under_their_address(bind, visitor):
    bind("0.0.0.0")
    visitor(EDITOR, "bob@example.com, ann@example.com")
    assert access.require_editor() == "Ann@example.com"


@pytest.mark.parametrize(
    ("user", "editors"),
    [
        (EDITOR, ""),
        (EDITOR, "joann@example.com"),
        ({**EDITOR, "email_verified": False}, "ann@example.com"),
        ({**EDITOR, "is_logged_in": False}, "ann@example.com"),
        ({"email": "ann@example.com"}, "ann@example.com"),
        ({"is_logged_in": True}, "ann@example.com,"),
    ],
)
def test_nobody_else_may(bind, visitor, user, editors):
    bind("0.0.0.0")
    visitor(user, editors)
    assert "read-only" in access.refusal()


@pytest.mark.parametrize(
    ("set_up_for", "issued_by", "claims", "may_edit"),
    [
        (OURS, OURS, {}, True),
        (OURS.upper(), OURS, {}, True),
        (OURS, OURS, {"email_verified": "false"}, False),
        (OURS, THEIRS, {}, False),
        ("common", THEIRS, {}, False),
        ("organizations", OURS, {}, False),
        ("common", "common", {}, False),
        (PERSONAL, PERSONAL, {}, False),
        ("common", THEIRS, {"email_verified": "true"}, True),
    ],
)
def test_an_address_that_is_not_said_to_be_verified_counts_only_from_an_issuer_of_one_tenant(
    bind, visitor, monkeypatch, set_up_for, issued_by, claims, may_edit
):
    bind("0.0.0.0")
    metadata = f"https://login.example.com/{set_up_for}/v2.0/.well-known/openid-configuration"
    monkeypatch.setattr(st, "secrets", {"auth": {"server_metadata_url": metadata}})
    issuer = f"https://login.example.com/{issued_by}/v2.0"
    visitor({"is_logged_in": True, "email": "ann@example.com", "iss": issuer, **claims}, "ann@example.com")
    assert (access.refusal() is None) == may_edit


@pytest.mark.parametrize(
    ("issuer", "may_edit"),
    [("https://id.example.com", True), ("https://other.example.com", False), (None, False)],
)
def test_another_issuer_of_one_tenant_can_be_named(bind, visitor, monkeypatch, issuer, may_edit):
    bind("0.0.0.0")
    visitor({"is_logged_in": True, "email": "ann@example.com", "iss": issuer}, "ann@example.com")
    assert "not a verified address" in access.refusal()
    monkeypatch.setenv("FABRICSCOPE_TRUSTED_ISSUER", "https://id.example.com")
    assert (access.refusal() is None) == may_edit


def test_unreadable_settings_let_nobody_write(bind, visitor, home):
    bind("0.0.0.0")
    visitor(EDITOR, "ann@example.com")
    home.config.write_text("not toml")
    assert "not valid TOML" in access.refusal()


def test_a_refresh_is_refused_behind_the_page(bind, visitor, home):
    bind("0.0.0.0")
    visitor()
    with pytest.raises(access.ReadOnlyError):
        refresh_job.start(home)
    assert refresh_job.latest(home) is None
