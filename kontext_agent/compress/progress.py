"""The lines with which build tools and installers say what they are doing."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from kontext_agent.compress.lines import PROBLEM

_STEP = (
    "Compiling|Checking|Building|Linking|Downloading|Downloaded|Collecting|Processing|Fetching"
    "|Resolving|Preparing|Unpacking|Selecting|Scanning|Generating|Copying|Extracting|Obtaining"
    "|Getting|Reading|Fresh|Using cached|Installing (?:build|backend)|Uninstalling|Built target"
)
_PATTERNS = (
    # A step that goes on to give a result, after a colon or dots, is more than progress.
    rf"\s*+(?:\[INFO\] |[-•] )?(?:{_STEP}) "
    r"(?!.*(?::|\.\.\.) (?![Dd]one|started|finished with status 'done'|https?:))",
    r" *+(?:Installing collected packages|Found existing installation|Stored in directory): ",
    r" *+(?:Attempting uninstall: |Created wheel |Building wheels for )",
    r"\s*+[━█▉#=]{10,}+[^a-zA-Z]{0,20}\d",
    r"-- (?:Detecting|Check|Looking|Performing|Configuring|Generating|Build files|The \w+ comp)",
    r"checking (?:for|whether|if|how) ",
    r"g?make(?:\[\d+\])?: (?:Leaving directory|Nothing to be done)",
    r"(?:libtool: |(?:ccache )?(?:\S{0,99}[/-])?(?:g?cc|[gc]\+\+|clang(?:\+\+)?|ar|ranlib) +[-\w])",
    r" ++(?:CC|CXX|CCLD|LD|AR|GEN) ++\S++$",
    r"\[INFO\] *+(?:$|--|Total time|Finished at|Using |skip non|Changes detected|No sources)",
    r"\[ERROR\] *+(?:$|-> \[Help|\[Help|To see the full|Re-run Maven|For more information about)",
    r"Progress(?: \(\d+\))?: |[-+.#*=]{20,}+$",
    r"Download(?:ing|ed) from \S++ http|\[INFO\] Download",
    r"> Task \S++(?: UP-TO-DATE| NO-SOURCE| FROM-CACHE| SKIPPED)?$",
    r"(?:copying|creating|adding|writing|byte-compiling) \S++(?: -> \S++| to \S++)?$",
    r"running (?:bdist|build|install|egg_info)\w*$",
    r"(?:Get|Hit):\d+ |\(Reading database|go: (?:downloading|finding) |npm (?:http|timing|sill) ",
    r"Conf \S++ \(|\*{13} Module ",
    r"npm notice(?: *+$| New \w++ version| Changelog: | To update run| Run npm install -g)",
    r"For more information about (?:an|this) error|Some errors have detailed explanations",
    r"#\d+ (?:DONE|CACHED|sha256:|transferring|extracting|resolve|exporting|\[internal\])",
    r"[0-9a-f]{12}: (?:Pull|Waiting|Download|Verifying|Extracting|Already)| ---> ",
    r"\S++ (?:Still )?[A-Za-z]+ing(?: state)?\.\.\.(?: \[[^]]*+\])?$",
    r"[a-z]+ing .*\.\.\. (?:\S++ )?done$",
    r"remote: (?:Counting|Compressing|Enumerating)|Receiving objects",
)
_PROGRESS = re.compile("|".join(_PATTERNS))
# Any other tool: a counter, or a verb that goes on to one name or to dots.
_COUNTED = re.compile(r"[\[(] *+\d++(?:%|/\d++)[\])] (?!Installing|Upgrading)\S")
_VERB = re.compile(
    r"(?:[^\w\s]{1,3} |[\[(][\w/]++[\])] |[a-z]++:? )?+ *+([A-Za-z][a-z]{2,}ing) (?=\S)"
)
_NO_STEP = re.compile(
    r"(?i:missing|warning|nothing|something|string|pending|failing|passing|remaining|existing"
    r"|trailing|leading|skipping|ignoring|using|during|conflicting|expecting|overriding|removing"
    r"|deleting|destroying|retrying|falling|including)"
)
_VERSION = re.compile(r"\d\.\d")
MIN_STEPS = 4
# A container build puts its step and the seconds before what the step prints.
_IN_STEP = re.compile(r"#\d++ \d++\.\d++ ")
_PERCENT = re.compile(r"([^\d%]{0,40}+|.{0,20}?[.#=█━]{10}[^\d%]*+)(\d{1,3})(?:\.\d++)?%")
_BAR = re.compile(r"[.#=█━]{10}")
_NAME = re.compile(r"\S*[/_.-]\w\S*")


def is_progress(line: str) -> bool:
    if step := _IN_STEP.match(line):
        line = line[step.end() :]
    if not (_PROGRESS.match(line) or _COUNTED.match(line)):
        return False
    return line.startswith("[ERROR]") or _reports_no_problem(line)


def progress_lines(lines: list[str]) -> list[bool]:
    """Also the steps of unknown tools: a verb that many lines start with, or that ends in dots."""
    steps = [_step(line) for line in lines]
    verbs = Counter(verb for verb, _ in steps)
    rising = rising_percentages(lines)
    known = [at in rising or is_progress(line) for at, line in enumerate(lines)]
    # A step with a version says what was installed, so the last about each package stays.
    last = {subject: at for at, (_, subject) in enumerate(steps) if not known[at]}

    def is_unknown_step(at: int) -> bool:
        verb, subject = steps[at]
        if subject:
            return last[subject] != at
        return bool(verb) and (verbs[verb] >= MIN_STEPS or lines[at].endswith(("...", "…")))

    return [is_known or is_unknown_step(at) for at, is_known in enumerate(known)]


def rising_percentages(lines: list[str]) -> set[int]:
    """Lines that start alike or with a bar, and go on to a percentage that climbs to its end."""
    series: dict[str, dict[int, int]] = defaultdict(dict)
    for at, line in enumerate(lines):
        if found := _PERCENT.match(line):
            start = "bar" if _BAR.search(found[1]) else found[1].rstrip()
            series[start][at] = int(found[2])
    rising: set[int] = set()
    for start, percents in series.items():
        values = list(percents.values())
        falls = sum(a > b for a, b in pairwise(values))
        # With nothing before it, a percentage may be a column of a sorted table.
        if (
            start
            and len(set(values)) > MIN_STEPS
            and max(values) >= 90
            and falls <= len(values) / 20
        ):
            rising.update(at for at in percents if _reports_no_problem(lines[at]))
    return rising


def is_step(line: str) -> bool:
    """A verb alone is no evidence of a build: a program's log has those too."""
    return is_progress(line) or bool(_step(line)[1])


def _step(line: str) -> tuple[str, str]:
    """Its verb, and the name and version that it is about, if it gives a version."""
    found = _VERB.match(line.lstrip())
    if not found or _NO_STEP.fullmatch(found[1]) or not _reports_no_problem(line):
        return "", ""
    rest = found.string[found.end() :]
    words = rest.split()
    if (at := next((at for at, w in enumerate(words) if _VERSION.search(w)), None)) is not None:
        return found[1], " ".join(words[: at + 1]).rstrip(":")
    has_result = ": " in rest or "... " in rest or len(words) > 6
    return "" if has_result else found[1], ""


def _reports_no_problem(line: str) -> bool:
    if not PROBLEM.search(line):
        return True
    # errors.c and -Wno-error are names, and report no problem.
    return not any(PROBLEM.search(word) and not _NAME.match(word[:300]) for word in line.split())
