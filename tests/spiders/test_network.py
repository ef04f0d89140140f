"""Certificates, proxies and web filters, each a real server."""

import base64
import os
import urllib.request

import pytest
import trustme

from pipelines.flows.hosting.api import prefect_settings
from spiders import edgar, network
from spiders.transport import Transport
from tests.spiders import forks
from tests.spiders.invented import FEED, SITE, add_filer, crawl_sec, crawl_source, feed, page, stored
from tests.spiders.office import at_proxy, server_tls, tunnel_to
from tests.spiders.web import reply, serving
from warehouse.errors import InputError

AUTHORITY = trustme.CA()


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name in network.CERTIFICATE_VARIABLES:
            monkeypatch.delenv(name)


@pytest.fixture
def root(tmp_path):
    AUTHORITY.cert_pem.write_to_path(tmp_path / "root.pem")
    return str(tmp_path / "root.pem")


@pytest.fixture
def site():
    with serving(tls=server_tls(AUTHORITY)) as web:
        web[FEED], web[f"{SITE}/one"] = feed(f"{SITE}/one"), page()
        yield web


@pytest.fixture
def proxied(monkeypatch, root):
    """The test's mirror is reached as a live site would be."""
    if not forks.CAN_FORK:
        pytest.skip("needs fork")
    monkeypatch.setenv("SSL_CERT_FILE", root)
    monkeypatch.setattr(forks, "_crawl", crawl_by_proxy)


def crawl_by_proxy(orders):
    Transport.proxy = staticmethod(network.proxy_for)
    forks._crawl(orders)


@pytest.mark.parametrize("variable", network.CERTIFICATE_VARIABLES)
def test_a_firms_root_is_trusted_once_it_is_named(home, site, root, monkeypatch, variable):
    (problem,) = crawl_source(home, site, feeds=[FEED]).problems
    assert "the certificate is not trusted" in problem and "SSL_CERT_FILE" in problem
    assert site.seen == []
    monkeypatch.setenv(variable, root)
    assert crawl_source(home, site, feeds=[FEED]).state == "ok"


def test_a_trusted_certificate_for_another_name_is_refused(home, root, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", root)
    with serving(tls=server_tls(AUTHORITY, "other.example.com")) as web:
        (problem,) = crawl_source(home, web, feeds=[FEED]).problems
    assert "mismatch" in problem and web.seen == []


def test_certifi_is_trusted_where_the_system_knows_no_root(site, root, monkeypatch):
    monkeypatch.setattr(network.certifi, "where", lambda: root)
    monkeypatch.setattr(network, "_trusting", network._trusting.__wrapped__)
    with network.client_for(site.address, 30) as client:
        assert client.get(f"{site.address}/news.example.com/one").content == page()


@pytest.mark.parametrize(("content", "words"), [(None, "No such file"), ("text", "no certificate in PEM")])
def test_a_file_of_certificates_that_cannot_be_used_is_named(
    home, site, tmp_path, monkeypatch, content, words
):
    if content:
        (tmp_path / "bad.pem").write_text(content)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "bad.pem"))
    (problem,) = crawl_source(home, site, feeds=[FEED]).problems
    assert problem.startswith("REQUESTS_CA_BUNDLE names") and words in problem


@pytest.mark.parametrize("secure", [False, True], ids=["http", "https"])
def test_a_crawl_signs_in_to_a_proxy(home, site, proxied, monkeypatch, secure):
    with serving(tls=server_tls(AUTHORITY) if secure else None) as proxy:
        proxy[at_proxy(site)] = tunnel_to(site, f"Basic {base64.b64encode(b'ann:p@ss').decode()}")
        monkeypatch.setenv("HTTPS_PROXY", proxy.address.replace("://", "://ann:p%40ss@"))
        assert crawl_source(home, site, feeds=[FEED]).state == "ok"
    assert stored(home) == [FEED, f"{SITE}/one"]
    assert len(proxy.seen) == len(site.seen)
    assert not any("Proxy-Authorization" in seen.headers for seen in site.seen)


@pytest.mark.parametrize(("status", "words"), [(407, "asks for a sign-in"), (403, "refuses this site")])
def test_a_proxys_refusal_is_named_and_not_tried_again(home, site, proxied, monkeypatch, status, words):
    with serving() as proxy:
        proxy[at_proxy(site)] = reply(status)
        monkeypatch.setenv("HTTPS_PROXY", proxy.address.replace("://", "://ann:secret@"))
        (problem,) = crawl_source(home, site, feeds=[FEED, f"{FEED}2"]).problems
    assert problem.startswith(f"The proxy {proxy.address}") and words in problem and "secret" not in problem
    assert len(proxy.seen) == 1


def test_a_plain_proxy_given_as_https_is_named(home, site, proxied, monkeypatch):
    with serving() as proxy:
        monkeypatch.setenv("HTTPS_PROXY", proxy.address.replace("http:", "https:"))
        (problem,) = crawl_source(home, site, feeds=[FEED]).problems
    assert "start with http://" in problem


def test_a_mirror_is_asked_directly(home, site, root, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", root)
    with serving() as proxy:
        monkeypatch.setenv("HTTPS_PROXY", proxy.address)
        assert crawl_source(home, site, feeds=[FEED]).state == "ok"
    assert proxy.seen == []


@pytest.mark.parametrize("address", ["socks5://127.0.0.1:1", "http://ann:se/cret@127.0.0.1:1", "http://"])
def test_a_proxys_address_that_cannot_be_used_is_not_repeated(monkeypatch, address):
    monkeypatch.setenv("HTTPS_PROXY", address)
    with pytest.raises(InputError, match="Set HTTPS_PROXY") as raised:
        network.proxy_for(SITE)
    assert "cret" not in str(raised.value)


@pytest.mark.parametrize("system", ["registry", "macosx_sysconf"])
def test_the_systems_proxy_is_seen_beside_prefects_no_proxy(home, monkeypatch, system):
    for name, function in {
        "getproxies": lambda: {"https": "127.0.0.1:3128"},
        "proxy_bypass": lambda host: host == "intranet.example.com",
    }.items():
        monkeypatch.setattr(urllib.request, f"{name}_{system}", function, raising=False)
    with prefect_settings(home):
        assert os.environ["NO_PROXY"]
        assert network.proxy_for(SITE).url == "http://127.0.0.1:3128"
        assert network.proxy_for("https://intranet.example.com/") is None
        assert network.proxy_for("https://127.0.0.1:4200/") is None


@pytest.mark.parametrize("body", [page("www.sec.gov is in the category Finance.", "Blocked"), b"Forbidden"])
def test_a_web_filters_403_is_no_block_by_the_sec(home, web, body):
    for cik in (1, 2):
        add_filer(web, cik)
    sound = web.pages[edgar.company_facts_url(1)]
    web[edgar.company_facts_url(1)] = [reply(403, body), *sound]
    attempts = crawl_sec(home, web, {"first": [1], "second": [2]})
    assert [(each.state, len(each.problems)) for each in attempts.values()] == [("failed", 1)] * 2
    assert "web filter" in attempts["second"].problems[0] and len(web.urls) == 1
    assert crawl_sec(home, web, {"first": [1]})["first"].state == "ok"


def test_a_post_outside_a_crawl_takes_the_same_proxy_and_certificates(site, root, monkeypatch):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", root)
    site["https://hook/token"] = reply(204)
    with serving(tls=server_tls(AUTHORITY)) as proxy:
        proxy[at_proxy(site)] = tunnel_to(site)
        monkeypatch.setenv("HTTPS_PROXY", proxy.address)
        with network.client_for(site.address, 30) as client:
            assert client.post(f"{site.address}/hook/token").status_code == 204
    assert (site.urls, proxy.urls) == (["https://hook/token"], [at_proxy(site)])
