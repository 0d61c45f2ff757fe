"""A compiler's or linter's errors and warnings, with each file or each message printed once."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import filterfalse
from pathlib import PureWindowsPath

# What ends in an hour is the start of a time.
_PATH = r"(?P<path>(?:[A-Za-z]:)?[^\s:(][^:(]{0,300}+)(?<![ T\[]\d\d)(?<!^\d\d)"
_PLACE = r"(?P<place>:\d++(?::\d++)?|(?<=\w)\(\d++(?:,\d++){0,3}\)|:\[\d++,\d++\])"
_SEVERITY = r"(?i:(?:fatal )?error|warning|note|info|help)\b|[A-Z]{1,5}\d{2,5}\b"
_ONE_LINE = re.compile(rf" {{0,4}}{_PATH}{_PLACE}(?::| -) (?P<message>(?:{_SEVERITY}).*)")
# A line may be counted within a part of the file, as in `cmd.py:docstring of cmd:8`.
_IN_A_PART = re.compile(
    rf"(?P<path>[^\s:]++:[a-z][\w. ]{{0,200}}+){_PLACE}: (?P<message>(?:{_SEVERITY}).*)"
)
# With a column and one space, it is no search: that puts the line's own text after the colon.
_NO_SEVERITY = re.compile(
    r"(?:vet: )?(?P<path>[^\s:]++)(?<=[a-z])(?P<place>:\d++:\d++): (?P<message>[^\s*].*)"
)
_NO_COLON = re.compile(
    rf"(?P<path>[^\s:]++(?<=[a-z])){_PLACE} (?P<message>(?:{_SEVERITY}).*|in .*:$|\w++/\w.*)"
)
_MAVEN = re.compile(
    rf"(?P<level>\[(?:ERROR|WARNING)\] |[ew]: )(?:file://)?{_PATH}{_PLACE}:? (?P<message>.*)"
)
# MSBuild ends each message with the whole path of its project.
_PROJECT = re.compile(r" \[(?:/|[A-Z]:\\)(?:[^\[\]/\\]*+[/\\])*+([^\[\]]++)\]$")
# rustc and ruff put the place under the message. ESLint puts the file above its places.
ARROW = re.compile(
    rf" *+(?:--> |[,╭┌└][-─]\[? ?|(?<=    )(?=[^\s:]++:\d++:\d++:$))"
    rf"{_PATH}{_PLACE}(?: ?\]?|:|: (?P<scope>.*))$"
)
_ONCE = re.compile(r"= (?:note: `[#-]|help: to override)")
UNDER_FILE = re.compile(
    r"(?: ++|(?=\S++  ))(?P<place>\d++:\d++) ++(?P<message>(?i:error|warning|info|[✖⚠]):? .*)"
)


@dataclass
class Diagnostic:
    path: str
    place: str
    message: str
    details: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n  ".join([self.message, *self.details])


def parse(line: str) -> Diagnostic | None:
    if found := _MAVEN.match(line):
        return Diagnostic(
            found["path"], found["place"].removeprefix(":"), found["level"] + found["message"]
        )
    for shape in (_ONE_LINE, _NO_SEVERITY, _NO_COLON, _IN_A_PART):
        if found := shape.match(line):
            message = _PROJECT.sub(r" [\1]", found["message"])
            return Diagnostic(found["path"], found["place"].removeprefix(":"), message)
    return None


def grouped(diagnostics: list[Diagnostic]) -> list[str]:
    """By file, but a message that several files have is printed once, if that is shorter."""
    places: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    # A compiler gives some notes, such as the name of a lint, only with the first like finding.
    first: dict[str, list[str]] = {}
    for diagnostic in diagnostics:
        details = first.setdefault(diagnostic.message, diagnostic.details)
        if len(details) < 20 and diagnostic.details == list(filterfalse(_ONCE.match, details)):
            diagnostic.details = details
        places[diagnostic.text][diagnostic.path].append(diagnostic.place)
    own = [found for found in diagnostics if len(places[found.text]) == 1]
    mixed = _by_file(own)
    # A path is whole the first time. After that its name will do, if no other file has that name.
    names = Counter(map(_name, {found.path for found in diagnostics}))
    shown = {found.path for found in own}
    for text, paths in places.items():
        if len(paths) > 1:
            where = [
                _at(
                    _name(path) if path in shown and names[_name(path)] == 1 else path, " ".join(at)
                )
                for path, at in paths.items()
            ]
            shown.update(paths)
            message, *details = text.split("\n")
            mixed += [f"- {message}", f"  at {', '.join(where)}", *details]
    return min(_by_file(diagnostics), mixed, key=lambda lines: sum(map(len, lines)))


def _by_file(diagnostics: list[Diagnostic]) -> list[str]:
    places: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for diagnostic in diagnostics:
        places[diagnostic.path][diagnostic.text].append(diagnostic.place)
    lines = []
    for path, texts in places.items():
        rows = [f"{' '.join(found)} {text}" for text, found in texts.items()]
        lines += [_at(path, rows[0])] if len(rows) == 1 else [path, *rows]
    return lines


def _name(path: str) -> str:
    return PureWindowsPath(path).name  # which takes both kinds of slash


def _at(path: str, place: str) -> str:
    return path + place if place.startswith("(") else f"{path}:{place}"
