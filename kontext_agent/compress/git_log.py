"""`git log`: each commit's short hash, date, message and files."""

import re
from collections import defaultdict

from kontext_agent.compress.lines import Omissions

COMMIT = re.compile(r"(?:\* )?commit ([0-9a-f]{7,8})[0-9a-f]*+( \(.*\))?$")
STAT = re.compile(r" (?P<path>\S[^|]*+)\| ++(?P<change>\d++|Bin.*+)(?: [-+]*+)? *+$")
# As --name-status, --numstat and --name-only give a file.
_FILE = re.compile(r"(?:(?P<change>[ADMT]|[\d-]++\t[\d-]++)\t)?(?P<path>[\w.][^\s:]*+)$")
_PERSON = re.compile(r"(Author|Commit): ++(.*)")
_DATE = re.compile(
    r"(?:Author)?(Date|CommitDate): ++"
    r"(?:\w{3} (\w{3} \d+) [\d:]{8}( \d{4})|([\d-]{10})[ T][\d:]{8})"
)
_TOTAL = re.compile(
    r" \d+ files? changed(?:, (\d+) insertions?\(\+\))?(?:, (\d+) deletions?\(-\))?$"
)
_ONE_LINE = re.compile(r"[0-9a-f]{7,40} \S")


def recognises(lines: list[str]) -> bool:
    return bool(
        COMMIT.match(lines[0]) or (_ONE_LINE.match(lines[0]) and any(map(STAT.match, lines)))
    )


def shorten(lines: list[str], omitted: Omissions) -> list[str]:
    """A person and a day are shown where they differ from those of the commit above."""
    kept: list[str] = []
    files: dict[str, list[str]] = defaultdict(list)
    above: dict[str, str] = {}
    for line in [*_without_straight_graph(lines), ""]:
        if file := STAT.match(line) or _FILE.match(line):
            path = file["path"].rstrip()
            folder, slash, name = ("", "", path) if "=>" in path else path.rpartition("/")
            files[folder + slash].append(" ".join([name, *(file["change"] or "").split()]))
            continue
        kept += [f" {folder} {', '.join(names)}" for folder, names in files.items() if folder]
        kept += [f" {', '.join(files[''])}"] if "" in files else []
        files.clear()
        if commit := COMMIT.match(line):
            kept.append(f"commit {commit[1]}{commit[2] or ''}")
        elif field := _PERSON.match(line) or _DATE.match(line):
            label, value = field[1], "".join(filter(None, field.groups()[1:]))
            if above.get(label) != value:
                kept.append(f"{label}: {value}")
            if "Date" in label:
                omitted.add("time stamp")
            elif above.get(label) == value:
                omitted.add("repeated author")
            above[label] = value
        elif total := _TOTAL.match(line):
            kept.append(f" +{total[1] or 0} -{total[2] or 0}")
        elif line.strip():
            kept.append(line.removeprefix("    "))
    return kept


def _without_straight_graph(lines: list[str]) -> list[str]:
    """With no branches, --graph only draws a line down the margin."""
    is_straight = all(line[:2] in ("* ", "| ", "  ", "") and line[2:3] != "|" for line in lines)
    return [line[2:] for line in lines] if is_straight and lines[0][:1] == "*" else lines
