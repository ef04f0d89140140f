"""The TOP500 list: one workbook each June and November."""

from datetime import date

from spiders import bodies
from spiders.base import Recovery, Requests, SourceSpider, Wanted
from spiders.faults import Barren, Fault, Missing


class Top500Spider(SourceSpider):
    name = "top500"

    def requests(self) -> Requests:
        source, tally = self.job.source, self.tally
        due = editions(source.first_edition, self.job.today)
        if not due:
            tally.fail(source.addresses[0], Barren(f"no edition since {source.first_edition} is out yet"))
        for edition in due:
            year, month = edition.split("-")
            url = (source.edition_url or "").replace("{year}", year).replace("{month}", month)
            recover: Recovery = {Missing: self._not_out_yet} if edition == f"{self.job.today:%Y-%m}" else {}
            # A workbook is revised in the days after its release.
            meta, is_final = {"edition": edition}, edition != due[0]
            yield self.request(
                Wanted(tally, url, "top500", bodies.workbook, meta, never_changes=is_final, recover=recover)
            )

    def _not_out_yet(self, _: Fault) -> None:
        self.tally.notes.append(f"The {self.job.today:%Y-%m} edition is due this month, and is not out yet.")


def editions(first: str, today: date) -> list[str]:
    """Newest first, up to the one of this month."""
    every = (f"{year}-{month}" for year in range(int(first[:4]), today.year + 1) for month in ("06", "11"))
    return sorted((edition for edition in every if first <= edition <= f"{today:%Y-%m}"), reverse=True)
