"""The Taiwan Stock Exchange's open tables. Readers use this too, so it never imports Scrapy."""

from codecs import BOM_UTF8

import orjson

_COMPANY_CODE = "公司代號"


def company_row(content: bytes, code: str) -> dict[str, str] | None:
    """Raises ValueError for anything but a JSON list of rows."""
    rows = orjson.loads(content.removeprefix(BOM_UTF8))
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise ValueError("not a list of rows")
    row = next((row for row in rows if str(row.get(_COMPANY_CODE)).strip() == code), None)
    return row and {column: str(cell or "").strip() for column, cell in row.items()}
