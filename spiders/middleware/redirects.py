"""Scrapy's redirects, kept to the source's own sites, with a reason for each one that is not followed."""

from scrapy import Request, Spider
from scrapy.downloadermiddlewares.redirect import RedirectMiddleware
from scrapy.http import Response

from spiders.addresses import redirect_target
from spiders.base import header, spider_of
from spiders.faults import Fault

_MAX_REDIRECTS = 10


class Redirects(RedirectMiddleware):
    def process_response(
        self, request: Request, response: Response, spider: Spider | None = None
    ) -> Request | Response:
        source, location = spider_of(self.crawler), header(response, "Location")
        if not location or response.status not in (301, 302, 303, 307, 308):
            return response
        try:
            url = redirect_target(request.url, location, source.job.settings.mirror, source.sites)
            if not source.is_own(url):
                raise Fault(f"redirects to another host, {url[:200]}, which was not followed")
            redirected = super().process_response(request, response.replace(headers={"Location": url}))
        except ValueError as error:
            raise Fault(f"redirects to a malformed address, {location[:100]!r}") from error
        visited = redirected.meta["redirect_urls"]
        if redirected.url in visited or len(visited) > _MAX_REDIRECTS:
            raise Fault("a redirect loop")
        redirected.meta.pop("download_slot", None)  # Each host has its own delay.
        return redirected
