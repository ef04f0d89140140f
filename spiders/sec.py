"""SEC EDGAR: company facts, filing lists, periodic reports and earnings releases."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from scrapy import Request
from scrapy.http import Response

from spiders import bodies, edgar, inline, links
from spiders.base import Output, Page, Recovery, Requests, SourceSpider, Wanted
from spiders.edgar import ListedFiling
from spiders.faults import Fault, Missing
from spiders.job import Report
from spiders.page_text import holds_results
from spiders.tally import Tally
from warehouse.stores.archive import DocumentKind

# A whole report holds many hundreds; the cover of one that spans several files, a handful.
_FEW_FACTS = 100
_READABLE_EXHIBITS = (".htm", ".html", ".txt", ".pdf")


@dataclass(frozen=True)
class _Filing:
    """One filing's files, none of which ever changes."""

    tally: Tally
    cik: int
    listed: ListedFiling

    def url(self, name: str) -> str:
        return edgar.document_url(self.cik, self.listed.accession, name)

    def file(
        self, url: str, kind: DocumentKind, check: Callable[[bytes], object], recover: Recovery | None = None
    ) -> Wanted:
        meta = {
            "accession": self.listed.accession,
            "form": self.listed.form,
            "filed_on": str(self.listed.filed_on),
            "report_date": str(self.listed.report_date or ""),
        }
        return Wanted(self.tally, url, kind, check, meta, never_changes=True, recover=recover)

    def index(self, recover: Recovery | None = None) -> Wanted:
        url = edgar.filing_index_url(self.cik, self.listed.accession)
        return self.file(url, "filing_index", links.attachments, recover)

    def instance(self, recover: Recovery | None = None, url: str | None = None) -> Wanted:
        url = url or edgar.instance_url(self.cik, self.listed.accession, self.listed.primary_document)
        return self.file(url, "filing", bodies.instance, recover)

    def listed_instances(self, index: bytes) -> list[str]:
        """Before inline XBRL the instance was an exhibit, with a name that only the index gives."""
        files = links.attachments(index)
        return [self.url(name) for name, kind in files if kind == "EX-101.INS" or name.endswith("_htm.xml")]


class _EdgarSpider(SourceSpider):
    # `SecAccess` sets the pace, and a change shows only in the hash: data.sec.gov sends no ETag.
    custom_settings = {"DOWNLOAD_DELAY": 0}  # noqa: RUF012
    conditional = False

    def own_addresses(self) -> list[str]:
        return [f"https://{host}/" for host in edgar.HOSTS]


class TickerSpider(_EdgarSpider):
    name = "tickers"

    def requests(self) -> Requests:
        yield self.request(Wanted(self.tally, edgar.TICKERS_URL, "tickers", bodies.tickers))


class SecSpider(_EdgarSpider):
    name = "sec"

    def requests(self) -> Requests:
        # Everyone's company facts come first: they hold most figures, and need no filing list.
        self.report(Report(progress="fetching company facts"))
        for vendor, ciks in self.job.ciks.items():
            for cik in ciks:
                url, check = edgar.company_facts_url(cik), partial(bodies.company_facts, cik)
                yield self.request(Wanted(self.tallies[vendor], url, "company_facts", check))
        self.report(Report(progress=f"fetching filings since {self.job.settings.filings_since}"))
        for vendor, ciks in self.job.ciks.items():
            for cik in () if vendor in self.job.facts_only else ciks:
                yield from self._filings(self.tallies[vendor], cik)
            self.finish(vendor)

    def _filings(self, tally: Tally, cik: int) -> Requests:
        """Newest first, from every list that we ever stored, so that a short or failed one hides no gap."""
        url, since = edgar.filing_list_url(cik), self.job.settings.filings_since
        check = partial(bodies.filing_list, cik)
        yield self.request(Wanted(tally, url, "filing_list", check))
        ours = self.stored(url)
        older = [page.url for page in edgar.older_pages(ours) if page.last_filed_on >= since] if ours else []
        for page in older:
            yield self.request(Wanted(tally, page, "filing_list", check))
        wanted = {
            listed.accession: listed
            for page in (*older, url)
            for content in filter(None, map(self.read, self.versions[page]))
            for listed in edgar.listed_filings(content)
            if listed.filed_on >= since and self._is_wanted(listed)
        }
        for listed in sorted(wanted.values(), key=lambda each: (each.filed_on, each.accession), reverse=True):
            yield self._first_request(_Filing(tally, cik, listed))

    def _is_wanted(self, filing: ListedFiling) -> bool:
        has_no_figures = filing.is_amendment and filing.has_xbrl is False
        is_report = filing.base_form in self.job.forms and not has_no_figures
        return is_report or filing.is_earnings_release or filing.is_foreign_notice

    def _first_request(self, filing: _Filing) -> Request | None:
        if filing.listed.is_earnings_release or filing.listed.is_foreign_notice:
            return self.request(filing.index(), self.parse_exhibits, filing=filing)
        if not edgar.is_file_name(filing.listed.primary_document):
            return self._through_index(filing, partial(filing.tally.fail, filing.index().url))
        url = filing.url(filing.listed.primary_document)
        if not self.versions[url] and self._holds_instance(filing):
            filing.tally.unchanged += 1
            return None
        recover: Recovery = {bodies.NotInline: partial(self._instance_instead, filing, url)}
        report = filing.file(url, "filing", bodies.inline_report, recover)
        return self.request(report, self.parse_report, filing=filing)

    def _holds_instance(self, filing: _Filing) -> bool:
        index = self.stored(filing.index().url)
        return any(
            map(self.stored, [filing.instance().url, *(filing.listed_instances(index) if index else ())])
        )

    def _instance_instead(self, filing: _Filing, report_url: str, not_inline: Fault) -> Request | None:
        def give_up(_: Fault) -> None:
            if not filing.listed.is_amendment:
                filing.tally.fail(report_url, not_inline)

        return self.request(filing.instance({Missing: lambda _: self._through_index(filing, give_up)}))

    def _through_index(self, filing: _Filing, give_up: Callable[[Fault], None]) -> Request | None:
        return self.request(
            filing.index({Missing: give_up}), self.parse_index, filing=filing, give_up=give_up
        )

    def parse_index(self, response: Response, filing: _Filing, give_up: Callable[[Fault], None]) -> Output:
        yield Page(response)
        if urls := filing.listed_instances(response.body):
            yield self.request(filing.instance({Missing: give_up}, urls[0]))
        else:
            give_up(Missing("the filing holds no XBRL"))

    def parse_report(self, response: Response, filing: _Filing) -> Output:
        """Ask for the instance too if the report cannot be read, or its facts may be in other files."""
        yield Page(response)
        body = response.body
        prefixes = inline.fact_prefixes(body)
        is_only_a_cover = set(prefixes) <= {b"dei"} and not filing.listed.is_amendment
        if is_only_a_cover or inline.lacks_contexts(body) or not inline.is_well_formed(body):
            yield self.request(filing.instance())
        elif len(prefixes) < _FEW_FACTS or inline.links_to_a_part(body):
            yield self.request(filing.instance({Missing: lambda _: None}))

    def parse_exhibits(self, response: Response, filing: _Filing) -> Output:
        yield Page(response)
        is_notice = filing.listed.is_foreign_notice
        for name, kind in links.attachments(response.body):
            is_text = kind.startswith("EX-99") or (is_notice and kind == filing.listed.form)
            if is_text and name.lower().endswith(_READABLE_EXHIBITS):
                release = filing.file(filing.url(name), "release", bodies.prose)
                yield self.request(release, self.parse_notice if is_notice else None)

    def parse_notice(self, response: Response) -> Output:
        """Only a 6-K's text says whether it holds results. One that does not is kept, but never read."""
        if "cached" not in response.flags and not holds_results(response.body):
            response.meta["wanted"] = replace(response.meta["wanted"], kind="notice")
        yield Page(response)
