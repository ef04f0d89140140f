"""HTML to an article. No site's layout is assumed: a general extractor says where the main text lies."""

import re
import warnings
from collections.abc import Iterator
from datetime import date

import lxml.etree
import lxml.html
from lxml.html import HtmlElement

from pipelines.readers.documents.article import (
    CAPTION_LINES,
    Article,
    Cell,
    TableGrid,
    TextBlock,
    block_of,
    joined_cells,
    tidy,
)
from pipelines.readers.documents.dates import parse_date
from pipelines.readers.documents.figure_cells import is_figure
from pipelines.readers.documents.wrapping import is_broken, runs_on, usual_width
from warehouse.figures.wording import web_link
from warehouse.records.fields import name_key

_DROPPED = "dropped-element"
_CHROME = """//script | //style | //nav | //aside | //footer | //noscript | //svg | //button | //select
| //template | //head | //title"""
_MAY_BE_RAISED = "//sup | //*[self::span or self::font or self::a][@style or @class][string-length(.) < 9]"
_RAISED = re.compile(
    r"vertical-align: ?(?:super|top|text-top)|(?<![\w-])top: ?-|\bsup(?:er|erscript)?\b|footnote"
)
_MARK = re.compile(r"(?:\(?(?:\d\d?|[a-zA-Z]|[*†‡]+)\)?,? ?){1,3}")
_INLINE = frozenset(
    ["a", "b", "i", "u", "em", "strong", "span", "font", "small", "sup", "sub", "abbr", "mark"]
)
_HEADINGS = frozenset(f"h{level}" for level in range(1, 7))
_DATE_PLACES = (
    "//meta[@property='article:published_time' or @itemprop='datePublished']/@content",
    "//meta[@name='date' or @name='pubdate' or @name='publish-date' or @name='DC.date.issued']/@content",
)
_JSON_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]{8,40})"')
_LINKS_OF_A_SITE = 5
_SENTENCE_LENGTH = 60
_WIDEST_CELL = 200

Placed = tuple[TextBlock | TableGrid, HtmlElement]


def read_page(markup: str) -> Article:
    root = _parse(markup)
    if root is None:
        return Article()
    article = Article(
        title=_first(root, "//meta[@property='og:title']/@content", "//title"),
        url=web_link(_first(root, "//link[@rel='canonical']/@href", "//meta[@property='og:url']/@content")),
        site=_first(root, "//meta[@property='og:site_name']/@content"),
        published=_published(root, markup),
    )
    is_site = len(root.findall(".//a[@href]")) >= _LINKS_OF_A_SITE
    placed = _place_parts(root)
    _fill(article, _main_part(placed, markup) if is_site else placed)
    article.title, _, site = article.title.partition(" | ")
    article.site = article.site or site
    if len(article.title.split()) < 3:
        # A filed exhibit is titled "Document"; its headline is the first long line.
        article.title = next((block.text for block in article.blocks if len(block.text.split()) > 4), "")
    return article


def read_fragment(markup: str) -> Article:
    """The markup inside a feed item, all of which is main text."""
    article, root = Article(), _parse(markup)
    _fill(article, _place_parts(root) if root is not None else [])
    return article


def _parse(markup: str) -> HtmlElement | None:
    try:
        parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
        return lxml.html.document_fromstring(markup.encode("utf-8", "replace"), parser)
    except lxml.etree.LxmlError:
        return None


def _first(root: HtmlElement, *paths: str) -> str:
    return next(filter(None, (tidy(str(root.xpath(f"string({path})"))) for path in paths)), "")


def _published(root: HtmlElement, markup: str) -> date | None:
    linked = _JSON_DATE.search(markup)
    return parse_date(_first(root, *_DATE_PLACES)) or parse_date(linked[1] if linked else "")


def _place_parts(root: HtmlElement) -> list[Placed]:
    for element in (*root.xpath(_CHROME), *filter(_is_footnote_mark, root.xpath(_MAY_BE_RAISED))):
        element.tag = _DROPPED
    # Unlike `drop_tree`, this can keep a tail that holds control characters.
    lxml.etree.strip_elements(root, _DROPPED, with_tail=False)
    return list(_parts(root))


def _is_footnote_mark(element: HtmlElement) -> bool:
    """Raised by its tag or its style, and stuck to the words or the number before it."""
    looks = f"{element.get('style', '')} {element.get('class', '')}".lower()
    if not (element.tag == "sup" or _RAISED.search(looks)) or not _MARK.fullmatch(
        tidy(element.text_content())
    ):
        return False
    return element.tag == "sup" or bool(element.xpath("normalize-space(preceding-sibling::node())"))


def _parts(element: HtmlElement) -> Iterator[Placed]:
    """Blocks and tables of figures, in reading order, each with the element that holds it."""
    if element.tag == "table" and element.find(".//table") is None:
        yield from _table_parts(element)
        return
    run = [element.text or ""]
    for child in element:
        if child.tag in _INLINE and all(inner.tag in _INLINE for inner in child.iter()):
            run.append(child.text_content())
        else:
            yield from _block(run, element)
            yield from _parts(child)
            run = []
        run.append(child.tail or "")
    yield from _block(run, element)


def _block(run: list[str], element: HtmlElement) -> Iterator[Placed]:
    text = tidy("".join(run))
    is_link = element.tag != "h1" and any(tidy(link.text_content()) == text for link in element.findall("a"))
    if text and not is_link and element.tag != "a":
        is_item = element.tag == "li" or (element.getparent() is not None and element.getparent().tag == "li")
        yield block_of(text, "heading" if element.tag in _HEADINGS else "item" if is_item else None), element


def _table_parts(table: HtmlElement) -> Iterator[Placed]:
    rows = _rows(table)
    if any(is_figure(cell.text) for row in rows for cell in row[1:]):
        yield TableGrid(rows, tuple(tidy(title.text_content()) for title in table.findall("caption"))), table
    elif all(len(row) == 1 for row in rows):
        yield from (part for child in table for part in _parts(child))
    else:
        # A table used for layout, such as a bullet in one cell and its text in the next.
        yield from ((block_of(" ".join(cell.text for cell in row)), table) for row in rows)


def _rows(table: HtmlElement) -> list[list[Cell]]:
    rows = []
    taken: dict[int, int] = {}
    for number, row in enumerate(table.iter("tr")):
        cells, column = [], 0
        for cell in row.iterchildren("td", "th"):
            while taken.get(column, 0) > number:
                column += 1
            end = column + _extent(cell, "colspan")
            taken |= dict.fromkeys(range(column, end), number + _extent(cell, "rowspan"))
            cells.append(Cell(column, end, _cell_text(cell)))
            column = end
        rows.append(joined_cells(cells))
    return [row for row in rows if row]


def _cell_text(cell: HtmlElement) -> str:
    for inner in cell.iter("br", "p", "div"):
        inner.tail = f" {inner.tail or ''}"
    return tidy(cell.text_content())


def _extent(cell: HtmlElement, attribute: str) -> int:
    text = cell.get(attribute, "")
    return min(max(int(text), 1), _WIDEST_CELL) if text.isdecimal() and len(text) < 6 else 1


def _main_part(placed: list[Placed], markup: str) -> list[Placed]:
    """From the headline to the end of the element that holds the extractor's last paragraph."""
    with warnings.catch_warnings(action="ignore"):
        import trafilatura

    main = name_key(tidy(trafilatura.extract(markup, include_comments=False, include_tables=False) or ""))
    kept = [
        index
        for index, (part, _) in enumerate(placed)
        if isinstance(part, TextBlock) and len(part.text) >= _SENTENCE_LENGTH and name_key(part.text) in main
    ]
    if not kept:
        return placed
    headlines = [index for index, (_, element) in enumerate(placed[: kept[0]]) if element.tag == "h1"]
    holder = _common_holder(placed[kept[0]][1], placed[kept[-1]][1])
    inside = [index for index, (_, element) in enumerate(placed) if holder in element.iterancestors()]
    return placed[min([*headlines[-1:], *inside[:1], kept[0]]) : max([*inside, kept[-1]]) + 1]


def _common_holder(first: HtmlElement, last: HtmlElement) -> HtmlElement | None:
    around_last = set(last.iterancestors())
    return next((element for element in first.iterancestors() if element in around_last), None)


def _rejoined(placed: list[Placed]) -> Iterator[Placed]:
    """A page that was made from a PDF or a mail has a break, or an element, for each line."""
    width = usual_width([part.text for part, _ in placed if isinstance(part, TextBlock)])
    runs: list[list[Placed]] = []
    for part, element in placed:
        before, holder = runs[-1][-1] if runs else (None, None)
        goes_on = (
            isinstance(before, TextBlock)
            and isinstance(part, TextBlock)
            and (before.text and part.text and part.kind != "item")
            and not (holder is not None and _HEADINGS & {holder.tag, element.tag})
            and (runs_on if holder is element else is_broken)(before.text, part.text, width)
        )
        runs += [] if goes_on else [[]]
        runs[-1].append((part, element))
    for (first, element), *rest in runs:
        if rest and isinstance(first, TextBlock):
            text = " ".join([first.text, *(part.text for part, _ in rest if isinstance(part, TextBlock))])
            yield block_of(text, "item" if first.kind == "item" else None), element
        else:
            yield first, element


def _fill(article: Article, placed: list[Placed]) -> None:
    above: list[str] = []
    for part, element in _rejoined(placed):
        if isinstance(part, TableGrid):
            article.grids.append(TableGrid(part.rows, (*above[-CAPTION_LINES:], *part.caption)))
            above = []
            continue
        above.append(part.text)
        article.blocks.append(part)
        if element.tag == "h1" and not article.title:
            article.title = part.text
