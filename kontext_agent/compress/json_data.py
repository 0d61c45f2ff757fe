"""JSON and JSON Lines: every value as it was written, and the keys of like records once."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

from kontext_agent.compress import logs
from kontext_agent.compress.lines import Omissions, share
from kontext_agent.compress.repeated_values import nameable, with_names
from kontext_agent.compress.source_text import may_be_written
from kontext_agent.compress.tables import usual_value

# A scalar stays its own text, so that no number is rounded.
Value: TypeAlias = "str | list[Value] | dict[str, Value]"
Record = dict[str, Value]

MAX_DEPTH, MAX_PREAMBLE = 100, 12
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[^\s,:\[\]{}"]++|[\[\]{}]')
_START = re.compile(r'\s*+(?:\{\s*+(?:"|$)|\[\s*+(?:[\[{"]|-?[\d.]++\s*+[,\]]|$))')
_NEEDS_NO_QUOTES = re.compile(
    r'"(?!(?:true|false|null|NaN|-?Infinity|[-+\d][\d]*+\.?\d*+(?:[eE][-+]?\d++)?)"| )'
    r'[^,"\\\[\]{}]++(?<! )"'
)
_PLAIN_KEY = re.compile(r'"[\w@$/-]++"')
# What a tool writes to standard error around its JSON.
_NOTICE = re.compile(r"(?i:(?:[a-z]++ |\[)?(?:notice|warn|warning)\b)")
_SPACE = re.compile(r"\s*")


def recognises(lines: list[str]) -> bool:
    lines, others = _split(lines)
    if not any('"' in line or "," in line for line in lines):
        return False
    preamble = [line for line in others if not _NOTICE.match(line)]
    if 2 * len("".join(preamble)) > len("".join(lines)) or may_be_written(preamble):
        return False
    objects = [line for line in lines if line.startswith("{") and not line.endswith(",")]
    objects = objects if len(objects) > len(lines) / 2 else []
    return share(objects, logs.is_json_entry) < 0.8


def _split(lines: list[str]) -> tuple[list[str], list[str]]:
    """The JSON, and what the tool printed around it."""
    body = [line for line in lines if line.strip() and not _NOTICE.match(line)]
    notices = list(filter(_NOTICE.match, lines))
    for at, line in enumerate(body[:MAX_PREAMBLE]):
        if _START.match(line) and (at == 0 or line[0] in "{["):
            return body[at:], body[:at] + notices
    return [], lines


def shorten(lines: list[str], omitted: Omissions) -> list[str] | None:
    lines, notices = _split(lines)
    text = "\n".join(lines)
    if not text:
        return None
    try:
        _validate(text)
        tokens = (token[0] for token in _TOKEN.finditer(text))
        values = [_parse(token, tokens, 0) for token in tokens]
    except (ValueError, RecursionError):
        return None
    return [with_names(_table(values) or "\n".join(map(_write, values))), *notices]


def _validate(text: str) -> None:
    decoder = json.JSONDecoder(parse_int=str, parse_float=str)
    end = 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        _, end = decoder.raw_decode(text, space.end())


def _parse(token: str, tokens: Iterator[str], depth: int) -> Value:
    if depth > MAX_DEPTH:
        raise ValueError("nested too deeply")
    if token == "[":
        return [_parse(item, tokens, depth + 1) for item in iter(tokens.__next__, "]")]
    if token != "{":
        return nameable(token[1:-1] if _NEEDS_NO_QUOTES.fullmatch(token) else token)
    record: Record = {}
    for quoted in iter(tokens.__next__, "}"):
        key = quoted[1:-1] if _PLAIN_KEY.fullmatch(quoted) else quoted
        if key in record:
            raise ValueError("a repeated key")
        record[key] = _parse(next(tokens), tokens, depth + 1)
    return record


def _write(value: Value) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return f"[{_table(value) or ','.join(map(_write, value))}]"
    table = _table(list(value.values()), list(value))
    return "{" + (table or ",".join(f"{key}:{_write(item)}" for key, item in value.items())) + "}"


def _table(values: list[Value], keys: list[str] | None = None) -> str | None:
    """Like records as rows. An empty cell is a missing key, and rare keys follow the cells."""
    records = [value for value in values if isinstance(value, dict)]
    # Two records gain from a heading only if they share many keys.
    if len(records) < max(2, len(values)) or len(_common_keys(records)) < (
        4 if len(values) == 2 else 1
    ):
        return None
    rows = [{key: _write(value) for key, value in record.items()} for record in _flat(records)]
    uses = Counter(text for row in rows for text in row.values())
    rows = [{key: nameable(t) if uses[t] > 1 else t for key, t in row.items()} for row in rows]
    common = _common_keys(rows)
    shared = {key: rows[0][key] for key in common if len({row.get(key) for row in rows}) == 1}
    complete = [key for key in common if key not in shared and all(key in row for row in rows)]
    usual = {key: text for key in complete if (text := usual_value([row[key] for row in rows]))}
    # A short value costs less than the key that an exception needs.
    usual = {key: text for key, text in usual.items() if 3 * len(text) > len(key)}
    columns = [key for key in common if key not in shared and key not in usual]
    heading = f"{len(rows)} records of {','.join(columns)}"
    if shared:
        heading += f"; all have {','.join(f'{key}:{text}' for key, text in shared.items())}"
    if usual:
        heading += f"; unless shown {','.join(f'{key}:{text}' for key, text in usual.items())}"
    implied = shared | usual
    lines = []
    for row in rows:
        cells = [row.pop(key, "") for key in columns]
        rare = [f"{key}:{text}" for key, text in row.items() if implied.get(key) != text]
        lines.append(",".join(cells + rare))
    if keys:
        lines = [f"{key}:{line}" for key, line in zip(keys, lines, strict=True)]
    return "\n".join([heading, *lines])


def _common_keys(records: Sequence[Mapping[str, Value]]) -> list[str]:
    counts = Counter(key for record in records for key in record)
    return [key for key, count in counts.items() if count > len(records) / 2]


def _flat(records: list[Record]) -> list[Record]:
    """A record inside each record becomes columns, such as owner.id, if it has the same keys."""
    for key in _common_keys(records):
        holders = [record for record in records if isinstance(record.get(key), dict)]
        inner = [value for record in holders if isinstance(value := record[key], dict)]
        is_alike = len(inner) > len(records) / 2 and len(set(map(tuple, inner))) == 1
        if is_alike and inner[0] and len(key) < 100:
            for record, fields in zip(holders, _flat(inner), strict=True):
                del record[key]
                record.update({f"{key}.{name}": value for name, value in fields.items()})
    return records
