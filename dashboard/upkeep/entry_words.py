"""The checks speak of columns, flags and commands. A page names its own fields."""

import re

from dashboard import ui
from warehouse.records.kinds import TABLE_KINDS

_LABELS = {
    "of": "Share of",
    "source_url": "Link",
    "is_forecast": "Forecast",
    "estimate_set": "Set of estimates",
    "port_speed_gbps": "Port speed (Gb/s)",
    "capacity_tbps": "Capacity (Tb/s)",
    "part_kind": "Kind of part",
    "price_low_usd": "Low price (US dollars)",
    "price_high_usd": "High price (US dollars)",
    "low_pct": "Low (%)",
    "mid_pct": "Mid (%)",
    "high_pct": "High (%)",
    "switch_low_pct": "Switches, low (%)",
    "switch_pct": "Switches (%)",
    "switch_high_pct": "Switches, high (%)",
    "per_usd": "Units per US dollar",
}
IN_THE_VALUE = ("qualifier", "value_high", "unit", "period_end")
"""A form needs no box for these: the value carries its hedge, range and unit, and the period is picked."""
_FIELDS = {name for model in TABLE_KINDS.values() for name in model.model_fields}
_FLAGS = {
    "enter it as an override (--override)": "tick “Override”",
    "use --decimal point or --decimal comma": "choose a “Decimal mark”",
    "use --dates day-first or --dates month-first": "choose under “Dates”",
    "use --estimates mine": "name it under “Keep estimates as”",
    "--unit": "“Unit”",
    "--sheet": "“Sheet”",
    "--date": "“Date”",
    "--vendor": "“Vendor”",
    "--period": "“Quarter being reported”",
}
_COMMANDS = {
    r" \(`fabricscope [^`]*`\)": "",
    r"`?fabricscope ledger undo ([\d. ]*\d)`?": r"undo \1 under “Your entries”, on Add data",
}
_IN_A_FORM = {
    ", or use --decimal point or --decimal comma": "",
    ", or use --dates day-first or --dates month-first": "",
    " or in a `unit` column": "",
    "set is_forecast to true": "set is_forecast to Yes",
    "is above value_high": "is above the range's upper end,",
}
# What stands in double quotes is the user's own text.
_TOKEN = re.compile(r'"[^"]*"|`(\w+)`|\b([a-z]+(?:_[a-z]+)+)\b|(?<=\bset )([a-z]+)(?= to )', re.IGNORECASE)
_MEASURES = ("growth_yoy", "growth_qoq", "change_yoy", "change_qoq", "run_rate", "port_share")


def field_label(field: str) -> str:
    return _LABELS.get(field) or field.replace("_", " ").capitalize()


def without_flags(message: str) -> str:
    """For a message on an uploaded file, whose columns keep their names."""
    for command, words in _COMMANDS.items():
        message = re.sub(command, words, message)
    for flag, words in _FLAGS.items():
        message = message.replace(flag, words)
    return message


def in_form_words(message: str) -> str:
    for written, words in _IN_A_FORM.items():
        message = message.replace(written, words)
    return _TOKEN.sub(_labelled, without_flags(message))


def _labelled(token: re.Match[str]) -> str:
    name = (token[1] or token[2] or token[3] or "").lower()
    if name in _FIELDS:
        return f"“{field_label(name)}”"
    return f"“{ui.name(name)}”" if name in _MEASURES else token[0]
