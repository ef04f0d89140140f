"""Sources that are one file at a fixed address, which grows or is replaced."""

from functools import partial

from spiders import bodies
from spiders.base import Requests, SourceSpider, Wanted


class RatesSpider(SourceSpider):
    name = "rates"

    def requests(self) -> Requests:
        for url in self.job.source.files:
            yield self.request(Wanted(self.tally, url, "rates", bodies.daily_rates))


class MonthlyRevenueSpider(SourceSpider):
    name = "monthly_revenue"

    def requests(self) -> Requests:
        check = partial(bodies.monthly_revenue, self.job.source.company_code or "")
        for url in self.job.source.files:
            yield self.request(Wanted(self.tally, url, "monthly_revenue", check))
