"""JSON and JSON Lines as sheets, one for each kind of record in the file. Row N is the Nth object."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from pipelines.readers.errors import UnreadableError
from pipelines.readers.tables.cells import MOST_ROWS, TOO_MANY_ROWS, NumberCell, NumberedRow, Sheet, tidy
from pipelines.readers.tables.findings import quoted
from pipelines.readers.tables.headers import long_header
from warehouse.records.entered import Record
from warehouse.records.kinds import TABLE_KINDS

_OPENING = re.compile(r'\s*(\{\s*(["\'}]|$)|\[\s*([\[{"\]]|$))')
# A code fence or a comment line comes along with what is copied from a chat or an editor.
_BETWEEN_VALUES = re.compile(r"(?:[\s,]+|(?:```|//|#).*)*+")
_MOST_KEYS = 200
_Object = dict[str, Any]


def looks_like_json(text: str) -> bool:
    return bool(_OPENING.match(text, _skip(text, 0)))


def _skip(text: str, position: int) -> int:
    return match.end() if (match := _BETWEEN_VALUES.match(text, position)) else position


def json_sheets(text: str) -> list[Sheet]:
    values = list(_values(text))
    lists = _lists(values[0]) if len(values) == 1 else {None: values}
    if sum(map(len, lists.values())) > MOST_ROWS:
        raise UnreadableError(TOO_MANY_ROWS)
    return [sheet for name, items in lists.items() for sheet in _sheets(name, items)]


def _without_repeats(pairs: list[tuple[str, Any]]) -> _Object:
    members = dict(pairs)
    if len(members) < len(pairs):
        repeated = next(key for (key, _), kept in zip(pairs, [*members, None], strict=False) if key != kept)
        raise UnreadableError(f"an object has the key {quoted(repeated)} twice")
    return members


def _values(text: str) -> Iterator[Any]:
    # Numbers stay text, which keeps their printed precision.
    decoder = json.JSONDecoder(
        parse_float=NumberCell, parse_int=NumberCell, parse_constant=str, object_pairs_hook=_without_repeats
    )
    position = 0
    for _ in range(MOST_ROWS + 1):
        position = _skip(text, position)
        if position == len(text):
            return
        try:
            value, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            raise UnreadableError(
                f"it is not valid JSON: {error.msg} at line {error.lineno}, column {error.colno}"
            ) from error
        except RecursionError as error:
            raise UnreadableError("its JSON is nested too deeply to be a table") from error
        yield value
    raise UnreadableError(TOO_MANY_ROWS)


def _lists(document: Any) -> dict[str | None, list[Any]]:
    """The rows of a whole document: a list, an object that holds lists, or one row."""
    if isinstance(document, list):
        return {None: document}
    if not isinstance(document, dict) or _model_of(document):
        return {None: [document]}
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return {None: [document["columns"], *document["data"]]}
    lists = {key: items for key, items in document.items() if isinstance(items, list) and items}
    return {key: items for key, items in lists.items() if isinstance(items[0], dict | list)} or {
        None: [document]
    }


def _sheets(name: str | None, items: list[Any]) -> Iterator[Sheet]:
    if all(isinstance(item, list) for item in items):
        yield Sheet(name, ((number, list(map(_cell, item))) for number, item in enumerate(items, start=1)))
        return
    kinds: dict[type[Record] | None, list[tuple[int, _Object]]] = {}
    for number, item in enumerate(items, start=1):
        if not isinstance(item, dict):
            raise UnreadableError(f"row {number} is not a JSON object")
        if {"action", "sha256"} <= item.keys():
            continue  # The first line of a ledger entry.
        if isinstance(item.get("record"), dict):
            item = {"kind": item.get("kind"), **item["record"]}
        model = _model_of(item)
        kinds.setdefault(model, []).append((number, item))
    if None in kinds and len(kinds) > 1:
        raise UnreadableError(f"row {kinds[None][0][0]} has the keys of no kind of record")
    for model, objects in kinds.items():
        yield Sheet(name, _rows(objects), model)


def _model_of(item: _Object) -> type[Record] | None:
    named = TABLE_KINDS.get(item["kind"]) if isinstance(item.get("kind"), str) else None
    return named or _model_with(tuple(item))


@lru_cache(maxsize=256)
def _model_with(keys: tuple[str, ...]) -> type[Record] | None:
    header = long_header(keys)
    return header.model if header else None


def _rows(objects: list[tuple[int, _Object]]) -> Iterator[NumberedRow]:
    keys = list(dict.fromkeys(key for _, item in objects for key in item))
    if len(keys) > _MOST_KEYS:
        raise UnreadableError(f"its objects have more than {_MOST_KEYS} different keys, so it is not a table")
    yield 0, [tidy(key) for key in keys]
    for number, item in objects:
        yield number, [_cell(item.get(key)) for key in keys]


def _cell(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, NumberCell):
        return value
    if isinstance(value, str):
        return tidy(value)
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        return tidy("; ".join(value))
    return json.dumps(value, ensure_ascii=False)
