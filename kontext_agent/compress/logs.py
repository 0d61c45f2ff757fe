"""Logs: entries that differ only in times, ids and numbers become one example and a count."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from kontext_agent.compress import git_log
from kontext_agent.compress.abbreviations import abbreviated
from kontext_agent.compress.lines import Omissions, sample, share
from kontext_agent.compress.log_forms import RARE, form, is_problem, like_entries
from kontext_agent.compress.repeats import without_repeats
from kontext_agent.compress.source_text import may_be_written
from kontext_agent.compress.times import DAY, TIME
from kontext_agent.compress.traces import has_library_frames, without_library_frames

_LEVEL = re.compile(
    r"\W?(?:TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|CRITICAL|FATAL)\b[\]: ]|level=\w"
    r"|\[(?:debug|info|notice|warn|warning|error)\] |(?:dbug|debug|info|warn|fail): \S"
)
_JSON_LEVEL = re.compile(r'"@?(?:level|severity|lvl|levelname|log\.level|PRIORITY|s)": ?')
_JSON_MESSAGE = re.compile(r'"@?(?:msg|message|event|MESSAGE)": ?"')
# In a row of data or a line of source, a separator or a quote follows the time.
_CELL_END = re.compile(r"""["']?(?:[,;)]|$)|'|\t| ++\|""")
# What a program measures, and a repetitive text does not have.
_MEASURED = re.compile(
    r"\d ?(?:[nµum]s|[kKMG]i?B|it/s)\b|\d\.\d++s\b|\b(?:GET|POST|PUT|DELETE) ++\"?/"
    r"|\d\.\d++\.\d++\.\d++:\d|[a-z]=\d\S*+ \S+=|\bloss\b"
)
# What stands between the time and the message: a host, a program, a level, a thread.
_SOURCE = re.compile(r" (?:\S++ ++){0,4}?\S*(?::|\]| -)(?= )(?: \S*[:\]](?= )){0,3}")
_LEADING_DAY = re.compile(rf"(?:{DAY})[T ](?=\d\d:)")


def recognises(lines: list[str]) -> bool:
    if git_log.recognises(lines) or lines[0] == "Traceback (most recent call last):":
        return True
    if has_library_frames(lines):
        return True
    margin = [line for line in lines if not line[0].isspace() or _starts_entry(line)]
    if len(lines) <= RARE or len(margin) < len(lines) / 20:
        return False
    entries = share(margin, _starts_entry)
    if entries >= 0.6:
        return True
    # With few times or levels, a log shows in lines that repeat with other measurements.
    has_level = any(map(_LEVEL.match, margin))
    forms = Counter(form(line) for line in margin if has_level or _MEASURED.search(line))
    repeated = sum(count for count in forms.values() if count > RARE) / len(margin)
    return max(entries, repeated) >= 0.3 and not may_be_written(margin)


def is_json_entry(line: str) -> bool:
    return line.startswith("{") and bool(_JSON_LEVEL.search(line) and _JSON_MESSAGE.search(line))


def shorten(lines: list[str], omitted: Omissions) -> list[str]:
    if git_log.recognises(sample(lines) or [""]):
        return git_log.shorten(lines, omitted)
    lines = list(filter(str.strip, without_library_frames(lines, omitted)))
    kept = _folded(lines, _starts_entry)
    # A line with no time may be an entry of its own, and not part of the one above.
    if sum(not line[0].isspace() and not _starts_entry(line) for line in kept) > len(lines) / 4:
        by_line = _folded(lines, lambda line: not line[0].isspace() or _starts_entry(line))
        kept = by_line if len(by_line) < 0.6 * len(kept) else kept
    omitted.add("similar line", len(lines) - len(kept))
    kept = list(_each_time_once(_each_source_once(without_repeats(kept, omitted))))
    return abbreviated(kept, _is_problem_or_trace)


def _folded(lines: list[str], starts_entry: Callable[[str], bool]) -> list[str]:
    entries = list(_entries(lines, starts_entry))
    for (first, *others), summary in list(like_entries(["\n".join(entry) for entry in entries])):
        entries[first][0] += summary
        for at in others:
            # The last entry says how the log ends.
            if at < len(entries) - 1:
                entries[at] = []
    return [line for entry in entries for line in entry]


def _starts_entry(line: str) -> bool:
    if line.startswith("{"):
        return is_json_entry(line)
    time = TIME.search(line, 0, 100)
    # In a sentence, more words come before a time.
    if not time or len(line[: time.start()].split()) > 5 or line.startswith("|"):
        return bool(_LEVEL.match(line))
    if _CELL_END.match(line, time.end()):
        after = line[time.end() :]
        return after[:1] in ("\t", " ") and bool(_LEVEL.search(after[:40].replace("\t", " ")))
    return any(map(str.isalpha, line[time.end() : time.end() + 80]))


def _entries(lines: list[str], starts_entry: Callable[[str], bool]) -> Iterator[list[str]]:
    """A line with what follows it, such as a trace."""
    entry: list[str] = []
    for line in lines:
        if entry and starts_entry(line):
            yield entry
            entry = []
        entry.append(line)
    if entry:
        yield entry


def _is_problem_or_trace(line: str) -> bool:
    return line.startswith(("  ", "\t")) or is_problem(line)


def _each_source_once(lines: list[str]) -> Iterator[str]:
    """A "^" stands for the source of the entry above. A problem is always shown whole."""
    above = None
    for line in lines:
        time = TIME.match(line)
        source = time and _SOURCE.match(line, time.end(), 200)
        if source and source[0] == above and len(source[0]) > 10 and not is_problem(line):
            yield f"{line[: source.start()]} ^{line[source.end() :]}"
        else:
            yield line
        above = source[0] if source else None


def _each_time_once(lines: Iterable[str]) -> Iterator[str]:
    """A day, or a line's whole start up to its time, is left out while it stays the same."""
    last_day = last_start = None
    for line in lines:
        day, time = _LEADING_DAY.match(line), TIME.search(line, 0, 100)
        start = line[: time.end()] if time and _starts_entry(line) and line[0] != "{" else None
        if is_problem(line):
            yield line
        elif start and start == last_start:
            yield f" {line.removeprefix(start).lstrip(']: ')}"
        else:
            yield line[day.end() :] if day and day[0] == last_day else line
        last_day = day[0] if day else last_day
        last_start = start
