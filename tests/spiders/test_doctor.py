import shutil
from types import SimpleNamespace

import pytest
import trustme

from spiders import edgar
from tests.spiders.invented import FEED, SITE, company_facts, feed, page
from tests.spiders.office import server_tls
from tests.spiders.web import reply, serving
from warehouse.catalog import load_catalog
from warehouse.catalog.sources import load_sources

FACTS = edgar.company_facts_url(1045810)


@pytest.fixture
def doctor(home, web, cli, monkeypatch):
    """With the SEC and one invented feed switched on."""
    off = (f"[sources.{slug}]\nenabled = false\n" for slug in load_sources(load_catalog()) if slug != "sec")
    home.catalog.mkdir()
    (home.catalog / "own.toml").write_text("".join(off) + f'[sources.own]\nname = "Own"\nfeeds = ["{FEED}"]')
    web[FEED], web[FACTS] = feed(f"{SITE}/one"), company_facts(1045810)

    def run(**variables):
        for name, value in (web.environment | variables).items():
            monkeypatch.setenv(name, value)
        result = cli("doctor", "--format", "json")
        failed = {row["check"]: row["detail"] for row in result.rows if row["result"] == "failed"}
        assert result.status == (3 if failed else 0)
        return failed, result

    return run


def test_it_asks_each_source_once_stores_nothing_and_posts_nothing(home, web, doctor):
    failed, result = doctor(FABRICSCOPE_WEBHOOK=f"{web.address}/hook/secret-token")
    assert " ".join(row["check"] for row in result.rows) == "disk contact certificates proxy webhook sec own"
    assert (failed, sorted(web.urls)) == ({}, [FACTS, FEED])
    assert not home.archive.exists() and "secret-token" not in result.out + result.err


def test_a_source_that_fails_is_named_with_what_to_change(web, doctor):
    web[FEED], web[FACTS] = reply(503), reply(403, page(title="Blocked by policy"))
    failed, _ = doctor()
    assert "HTTP 503" in failed["own"] and "[sources.own]" in failed["own"]
    assert "web filter" in failed["sec"] and len(web.urls) == 2


@pytest.mark.parametrize(
    ("variable", "value", "check", "words"),
    [
        ("FABRICSCOPE_CONTACT", "", "contact", "No contact is set"),
        ("FABRICSCOPE_CONTACT", "Invented Firm", "contact", "no e-mail address"),
        ("SSL_CERT_FILE", "absent.pem", "certificates", "SSL_CERT_FILE names absent.pem"),
        ("FABRICSCOPE_MAX_DOWNLOAD_MB", "many", "settings", "max_download_mb"),
        ("FABRICSCOPE_MIRROR", "127.0.0.1:1", "sources", "must start with http"),
    ],
)
def test_a_bad_setting_fails_before_any_request(web, doctor, variable, value, check, words):
    failed, _ = doctor(**{variable: value})
    assert list(failed) == [check] and words in failed[check]
    assert web.seen == []


def test_a_full_disk_and_a_bad_webhook_fail(doctor, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=20e6))
    failed, result = doctor(FABRICSCOPE_WEBHOOK="hook/secret-token")
    assert list(failed) == ["disk", "webhook"] and "20 MB free" in failed["disk"]
    assert "secret-token" not in result.out


def test_an_untrusted_site_fails_the_certificates_and_a_407_the_proxy(web, doctor):
    with serving(tls=server_tls(trustme.CA())) as inspected:
        failed, _ = doctor(FABRICSCOPE_MIRROR=inspected.address)
    assert "fails for sec, own" in failed["certificates"] and "SSL_CERT_FILE" in failed["own"]
    web[FEED] = reply(407)
    assert list(doctor()[0]) == ["proxy", "own"]
