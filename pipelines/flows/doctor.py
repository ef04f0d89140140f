"""What a refresh needs of this machine and its network, tried one thing at a time."""

import shutil
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Literal
from urllib.parse import urlsplit

from pipelines.console import say
from pipelines.flows.messages import format_for
from pipelines.flows.plan import plan_crawls
from spiders import edgar
from spiders.faults import PROXY, UNTRUSTED
from spiders.job import Job, require_contact
from spiders.launch import crawl
from spiders.network import own_certificates, proxy_for, tls_context
from warehouse.errors import FabricscopeError, InputError
from warehouse.figures.wording import web_link
from warehouse.home.folder import Home
from warehouse.home.settings import Settings, how_to_set, load_settings

_LEAST_FREE_MB = 500
_SOURCES_AT_ONCE = 4
# What a source's problem holds when the cause lies with one of our own checks.
_SHOWN_BY = {"certificates": UNTRUSTED, "proxy": PROXY}


@dataclass(frozen=True)
class Finding:
    check: str
    result: Literal["ok", "failed", "skipped"]
    detail: str


def examine() -> list[Finding]:
    disk = _tried("disk", _disk)
    try:
        home = Home.open()
        settings = load_settings(home)
    except (FabricscopeError, OSError) as error:
        return [disk, Finding("settings", "failed", str(error))]
    needed = [
        _tried("contact", lambda: require_contact(home, settings)),
        _tried("certificates", _certificates),
        _tried("proxy", lambda: _proxy(settings)),
    ]
    if unmet := [finding.check for finding in needed if finding.result == "failed"]:
        sources = [Finding("sources", "skipped", f"Nothing is asked until you mend the {unmet[0]}.")]
    else:
        sources = _sources(home)
    webhook = _tried("webhook", lambda: _webhook(home, settings))
    return [disk, *(_in_the_light_of(sources, finding) for finding in needed), webhook, *sources]


def _tried(check: str, attempt: Callable[[], str]) -> Finding:
    try:
        return Finding(check, "ok", attempt())
    except FabricscopeError as error:
        return Finding(check, "failed", str(error))


def _disk() -> str:
    advice = "Make room, or set FABRICSCOPE_HOME to a folder that you can write to."
    try:
        root = Home.open().root
        with tempfile.TemporaryFile(dir=root, buffering=0) as file:
            file.write(bytes(65536))
        free_mb = shutil.disk_usage(root).free / 1e6
    except OSError as error:
        raise FabricscopeError(f"The home folder cannot be written: {error.strerror}. {advice}") from error
    if free_mb < _LEAST_FREE_MB:
        raise FabricscopeError(f"{root} has {free_mb:.0f} MB free, and needs {_LEAST_FREE_MB}. {advice}")
    return f"{root} can be written, and has {free_mb / 1000:,.1f} GB free."


def _certificates() -> str:
    tls_context()
    own = (f"{path} ({name})" for name, path in own_certificates().items())
    return "Trusted: " + ", ".join(["the system's store", "certifi", *own]) + "."


def _proxy(settings: Settings) -> str:
    if settings.mirror:
        return "None is used, since a mirror is set. Only the mirror is asked."
    if proxy := proxy_for(edgar.TICKERS_URL):
        return f"Requests go through {proxy.url}{', with a password' if proxy.auth else ''}."
    return "None is set. If your browser finds one by a script (PAC), set HTTPS_PROXY to it."


def _webhook(home: Home, settings: Settings) -> str:
    """Its address is a secret, so only the host is shown."""
    if not settings.webhook:
        return "None is set, so nobody is told when a scheduled refresh fails."
    if not web_link(settings.webhook):
        raise InputError(
            "The webhook's address must start with https:// or http://, and hold no spaces. "
            + how_to_set(home, "webhook", "https://…")
        )
    proxy_for(settings.webhook)
    form = settings.webhook_format or format_for(settings.webhook)
    return f"Messages go to {urlsplit(settings.webhook).hostname}, in the {form} format. None was sent."


def _sources(home: Home) -> list[Finding]:
    try:
        jobs = plan_crawls(home) or []
        say(f"Asking {len(jobs)} {'source' if len(jobs) == 1 else 'sources'} for one address each")
        with ThreadPoolExecutor(_SOURCES_AT_ONCE) as pool:
            return list(pool.map(_probe, jobs))
    except FabricscopeError as error:
        return [Finding("sources", "failed", str(error))]


def _probe(job: Job) -> Finding:
    (attempt,) = crawl(job.model_copy(update={"probe": True, "vendors": job.vendors[:1]}))
    if not attempt.problems:
        return Finding(job.slug, "ok", " ".join([f"{job.source.name} answers.", *attempt.notes]))
    problem = attempt.problems[0].rstrip(".") + "."
    if attempt.state != "blocked" and not any(sign in problem for sign in _SHOWN_BY.values()):
        problem += (
            f" If a browser opens it, check the proxy; if not, mend [sources.{job.slug}] in the catalog."
        )
    return Finding(job.slug, "failed", problem)


def _in_the_light_of(sources: list[Finding], finding: Finding) -> Finding:
    """Certificates and a proxy that are set well may still fail in use."""
    sign = _SHOWN_BY.get(finding.check)
    if sign and (stopped := [source.check for source in sources if sign in source.detail]):
        detail = f"{finding.detail} That fails for {', '.join(stopped)}: see below."
        return replace(finding, result="failed", detail=detail)
    return finding
