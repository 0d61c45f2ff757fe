"""Which of a log's entries are alike, and what the ones that are left out had in them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from http import HTTPStatus

from kontext_agent.compress.lines import PROBLEM
from kontext_agent.compress.times import DAY, TIME

# Entries of one form are all shown, up to this many.
RARE = 3
RARE_PROBLEMS = 10
LISTED_VALUES = 6
# A place in a line that takes this many different words holds a name, and not the message.
MIN_NAMES = 10
MAX_WORDS = 40

_STATUS = re.compile(
    r'(?:(?:HTTP/[\d.]{1,3}"? |(?:GET|POST|PUT|PATCH|DELETE|HEAD) \S{1,300}+ (?:-> )?|\| '
    r"|returned )(?=[1-5]\d\d)"
    r'|(?i:status|code|level|signal|errno|exit|exited|\brc|priority)"?[:= ] ?"?)'
    r"(\d{1,3})\b(?!\.\d| ?ms)"
)
_HTTP_CODES = {str(status.value) for status in HTTPStatus} | {"499"}
_FAILURE = re.compile(r"[a-z](?:Error|Exception)\b|\b[Tt]imed out|^[EWF]\d{4} ")
_VERSION = re.compile(r"v?(?:\d++:)?\d++(?:(?:\.\d++)*+[-+~][\w.+~-]++|(?:\.\d++){2})")
# A UUID, an address, a hash, a random mix of letters and digits, or a number with its unit.
_VALUE = re.compile(
    r"(?<![A-Za-z0-9])(?:[0-9a-f]{8}-[0-9a-f-]{27}|0x[0-9a-fA-F]++|(?=[a-f]*+\d)[0-9a-f]{6,}+\b"
    r"|(?=(?:[A-Za-z]*+\d++){2})[A-Za-z0-9]{8,}+)|\d++(?:\.\d++)*+(?:[nµum]?s\b)?"
)
_NUMBER = re.compile(r"(\d{1,18}(?:\.\d++)?)([nµum]?s)?")
_SECONDS = {"ns": 1e-9, "µs": 1e-6, "us": 1e-6, "ms": 1e-3}
_FIELD = re.compile(r'(?<![\w.])([\w.]++)(="?|": ?")([\w./@-]++)(?=[",]| \S+=|$)')
_MESSAGE_KEY = re.compile(r"(?i:msg|message|event|level|lvl|severity|stat|result|err|action)")

Form = tuple[str, ...]


def form(line: str) -> str:
    """The line with no times, ids, numbers or padding."""
    return " ".join(_VALUE.sub("0", TIME.sub("", line)).split())


def is_problem(line: str) -> bool:
    if PROBLEM.search(line) or _FAILURE.search(line):
        return True
    return any(code >= 400 or code in (40, 50, 60) for code in map(int, _STATUS.findall(line)))


def like_entries(entries: list[str]) -> Iterator[tuple[list[int], str]]:
    """The places of each group that its first entry can stand for, and a note on the others."""
    texts = [TIME.sub("", entry) for entry in entries]
    groups: dict[Form, list[int]] = defaultdict(list)
    for at, text in enumerate(texts):
        groups[_entry_form(text)].append(at)
    ordinary: dict[Form, list[int]] = {}
    for key, places in groups.items():
        for codes, part in _by_status(places, texts).items():
            if not is_problem(entries[part[0]]) and all(code < "400" for code in codes):
                ordinary[*key, *codes] = part
            elif len(part) > (RARE if len({texts[at] for at in part}) == 1 else RARE_PROBLEMS):
                yield part, _summary([entries[at] for at in part])
    for places in _joined_by_names(_joined_by_fields(ordinary)):
        if len(places) > RARE:
            yield places, _summary([entries[at] for at in places])


def _entry_form(text: str) -> Form:
    """The numbers in a trace are places in the source, so they must be the same."""
    first, _, rest = text.partition("\n")
    rest = rest if rest and is_problem(text) else _VALUE.sub("0", rest)
    return " ".join(_VALUE.sub("0", first).split()), rest, *_STATUS.findall(text)


def _by_status(places: list[int], texts: list[str]) -> dict[Form, list[int]]:
    """A number that is one of HTTP's codes in every entry is a status, wherever it stands."""
    if len(places) <= RARE:
        return {(): places}
    columns = zip(*(_VALUE.findall(texts[at]) for at in places), strict=False)
    statuses = [cells for cells in columns if _HTTP_CODES.issuperset(cells) and len(set(cells)) > 1]
    parts: dict[Form, list[int]] = defaultdict(list)
    for row, at in enumerate(places):
        parts[tuple(cells[row] for cells in statuses)].append(at)
    return parts


def _joined_by_fields(groups: dict[Form, list[int]]) -> dict[Form, list[int]]:
    """A field such as user=dev may differ, unless it has a rare one of a few values."""
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for (first, *_), places in groups.items():
        for key, _, value in _FIELD.findall(first):
            uses[key][value] += len(places)

    def masked(field: re.Match[str]) -> str:
        key, sign, value = field.groups()
        varies = uses[key][value] > RARE or len(uses[key]) >= MIN_NAMES
        return f"{key}{sign}*" if varies and not _MESSAGE_KEY.search(key) else field[0]

    joined: dict[Form, list[int]] = defaultdict(list)
    for (first, *rest), places in groups.items():
        joined[_FIELD.sub(masked, first), *rest] += places
    return joined


def _joined_by_names(groups: dict[Form, list[int]]) -> Iterator[list[int]]:
    """Rare forms that differ in one word are one form, if there are many of them."""
    rare = {key: places for key, places in groups.items() if len(places) <= RARE}
    sizes = Counter(blank for key in rare for blank in _with_one_blank(key))
    joined: dict[int, list[int]] = defaultdict(list)
    for key, places in groups.items():
        blanks = _with_one_blank(key) if key in rare else []
        best = max(blanks, key=sizes.__getitem__, default=None)
        if best is not None and sizes[best] >= MIN_NAMES:
            joined[best] += places
        else:
            yield sorted(places)
    yield from map(sorted, joined.values())


def _with_one_blank(key: Form) -> list[int]:
    words, rest = key[0].split(), hash(key[1:])
    if not 3 <= len(words) <= MAX_WORDS:
        return []
    return [hash((rest, at, *words[:at], *words[at + 1 :])) for at in range(len(words))]


def _summary(entries: list[str]) -> str:
    """The count, the last time, every word that differs, and the values that each number took."""
    last = TIME.search(entries[-1])
    until = f" until {_without_day(last[0], entries[0])}" if last else ""
    rows = [_parts(TIME.sub("", entry)) for entry in entries]
    if len(set(map(len, rows))) > 1:
        rows = [TIME.sub("", entry).split() for entry in entries]
    notes = [note for cells in _columns(rows) for note in _differences(cells)]
    return f" [×{len(entries)}{'; '.join([until, *notes])}]"


def _parts(text: str) -> list[str]:
    return re.findall(r'[^\s=",]++', text)


def _columns(rows: list[list[str]]) -> list[tuple[str, ...]]:
    """A version belongs to the name before it, and is listed with that name."""
    columns: list[tuple[str, ...]] = []
    for cells in zip(*rows, strict=False):
        if columns and all(map(_VERSION.fullmatch, cells)) and len(set(map(form, columns[-1]))) > 1:
            cells = tuple(map(" ".join, zip(columns.pop(), cells, strict=True)))
        columns.append(cells)
    return columns


def _differences(cells: tuple[str, ...]) -> list[str]:
    distinct = list(dict.fromkeys(cells))
    examples = {_VALUE.sub("0", cell): cell for cell in reversed(distinct)}
    if len(examples) > 1:
        # Names are all given. Of those that differ only in a number, one will do if they are many.
        few = len(distinct) <= 2 * len(examples)
        return [" ".join(distinct if few else reversed(examples.values()))]
    columns = zip(*map(_VALUE.findall, distinct), strict=False)
    return [text for column in columns if (text := _values(list(dict.fromkeys(column))))]


def _values(distinct: list[str]) -> str:
    if len(distinct) == 1:
        return ""
    if len(distinct) <= LISTED_VALUES and len(distinct[0]) < 16:
        return " ".join(distinct)
    numbers = [found for text in distinct if (found := _NUMBER.fullmatch(text))]
    if len(numbers) < len(distinct):
        return f"{len(distinct)} values"
    sizes = {found[0]: float(found[1]) * _SECONDS.get(found[2], 1) for found in numbers}
    return f"{min(sizes, key=sizes.__getitem__)} to {max(sizes, key=sizes.__getitem__)}"


def _without_day(time: str, example: str) -> str:
    day = re.match(f"(?:{DAY})(?: - |.)", time)
    return time[day.end() :] if day and day[0] in example else time
