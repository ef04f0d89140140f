"""Read invented prose, and give each proposal as one short line."""

from functools import cache
from xml.sax.saxutils import escape

from pipelines.readers.documents.origin import Origin
from pipelines.readers.prose.reading import read_document
from tests.support import inputs_of
from warehouse.settle.vendors.calendars import vendor_calendars

UNREAD = "unread"
_COLUMNS = {
    "vendor_figure": "metric measure of period basis qualifier value value_high unit",
    "market_figure": "market subject measure period qualifier value value_high unit",
    "milestone": "organisation product fabric stage date",
}
_USUAL = {None, "level", "exact", "stated"}


@cache
def _context():
    inputs = inputs_of()
    return inputs.catalog, vendor_calendars(inputs)


def read(content, **origin):
    content = content if isinstance(content, bytes) else content.encode()
    return read_document(content, Origin("Invented example", **origin), *_context())


def lines(reading):
    """Each proposal's columns, without the usual values; then `UNREAD` for each sentence that is listed."""
    records = [proposal.record for proposal in reading.proposals]
    cells = ([getattr(record, name) for name in _COLUMNS[record.kind].split()] for record in records)
    return [" ".join(str(cell) for cell in row if cell not in _USUAL) for row in cells] + [UNREAD] * len(
        reading.unread
    )


def feed(*items, organisation="Broadcom"):
    """Items are (title, summary), or (title, summary, link)."""
    entries = "".join(
        f"<item><title>{escape(title)}</title><description>{escape(summary)}</description>"
        f"{''.join(f'<link>{address}</link>' for address in link)}"
        "<pubDate>Tue, 03 Nov 2026 13:00:00 GMT</pubDate></item>"
        for title, summary, *link in items
    )
    return f"<rss version='2.0'><channel><title>{organisation} news</title>{entries}</channel></rss>"


def market_release(*paragraphs, firm="Dell'Oro Group", subject="AI Back-End Networks"):
    return (
        f"<html><head><title>{subject} Switch Sales Rose in 2Q 2026, According to {firm}</title></head><body>"
        f"<h1>{subject} Switch Sales Rose in 2Q 2026, According to {firm}</h1>"
        f"<p>REDWOOD CITY, Calif. – September 3, 2026 – This invented release of {firm} covers "
        f"{subject} switch sales in the second quarter of 2026.</p>"
        f"{''.join(f'<p>{paragraph}</p>' for paragraph in paragraphs)}</body></html>"
    )
