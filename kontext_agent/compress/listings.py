"""find, ls, tree, du, git status and tables: every name, with each folder printed once."""

import re
from collections.abc import Callable
from itertools import groupby

from kontext_agent.compress import file_rows, git_blame, git_status, long_listings, tables
from kontext_agent.compress.folder_tree import MAX_DEPTH, Folder
from kontext_agent.compress.lines import Omissions, sample, share
from kontext_agent.compress.source_text import may_be_written

_PATH = re.compile(r"(?!.*\w\()(?=.*[A-Za-z]|\.$)[\w.@~/][\w.@~+/$%#()\[\]-]*+$")
_PATH_WITH_SPACES = re.compile(r"[\w.@~-]*+/[^:\t]*+$")
_SIZED = re.compile(r" *+(\d[\d.,]*+[BKMGT]?)[\t ](\S++)$")
_BRANCH = re.compile(
    r"(?:\[INFO\] )?((?:[│|](?=[ \xa0])|[ \xa0])*+(?:[├└]─[─┬]{0,2}+|[|`+\\]---?|[+\\]-))"
    r"[ \xa0](.+)"
)
_DETAILS = re.compile(r"(?:\[ *+([^\]]++)\]  )?(.*)")  # from `tree -h`
_FOLDER_HEADING = re.compile(r"[\w.~/][^:]*+:$")
_MODE = re.compile(r"[-.dl][-rwxsStT]{9}\S? ")
_NOTICE = re.compile(r"(?:find|ls|du): ")

MIN_RUN = 15

Layout = Callable[[list[str], Omissions], list[str]]


def recognises(lines: list[str]) -> bool:
    return _layout(lines) is not None


def shorten(lines: list[str], omitted: Omissions) -> list[str] | None:
    layout = _layout(sample(lines))
    return layout(lines, omitted) if layout else None


def _layout(lines: list[str]) -> Layout | None:
    lines = [line for line in lines if not _NOTICE.match(line)]
    if len(lines) < 3:
        return None
    if git_status.recognises(lines):
        return git_status.shorten
    names = [line for line in lines if not _FOLDER_HEADING.match(line)]
    if share(names, long_listings.is_row) >= 0.8:
        return long_listings.shorten
    if share(lines, git_blame.ROW.match) >= 0.9:
        return git_blame.shorten
    if _is_drawn_tree(lines):
        return _drawn_tree
    if _is_recursive_ls(lines) and share(names, _PATH.match) >= 0.8:
        return _recursive_ls
    if share(lines, lambda line: "/" in line) >= 0.5:
        if share(lines, _PATH.match) >= 0.6 and share(lines, _is_path) >= 0.97:
            return _paths
        if _are_unsorted_sizes(lines):
            return _sized_paths
    if file_rows.recognises(lines):
        return file_rows.shorten
    runs = (list(run) for in_run, run in groupby(lines, _is_lone_path) if in_run)
    listed = [line for run in runs if len(run) >= MIN_RUN for line in run]
    if len(listed) >= 0.7 * len(lines) and share(listed, lambda line: "/" in line) >= 0.6:
        return _runs_of_paths
    if share(lines, _MODE.match) >= 0.95:
        return tables.shorten_without_heading
    return tables.shorten if tables.recognises(lines) else None


def _is_path(line: str) -> bool:
    return bool(_PATH.match(line) or _PATH_WITH_SPACES.match(line))


def _is_drawn_tree(lines: list[str]) -> bool:
    """A tree in a document is indented, or has text around it."""
    if not any(_BRANCH.match(line) and line[0] != " " for line in lines):
        return False
    if share(lines, lambda line: line.endswith(("✔", "[OK]"))) > 0.3:  # the results of tests
        return False
    others = [line for line in lines[1:-1] if not _BRANCH.match(line)]
    return len(others) <= len(lines) * (0.1 if may_be_written(others) else 0.5)


def _is_recursive_ls(lines: list[str]) -> bool:
    folders = [line[:-1].rstrip("/") for line in lines if _FOLDER_HEADING.match(line)]
    # Each folder was named, or is listed in one above it.
    names = set(lines)
    inner = sum(1 for folder in folders if "/" in folder and folder.rpartition("/")[2] in names)
    is_below_first = all(name.startswith(f"{folders[0]}/") for name in folders[1:])
    return len(folders) > 1 and (is_below_first or inner >= len(folders) / 2)


def _are_unsorted_sizes(lines: list[str]) -> bool:
    """Rows that were sorted by size must stay in their order."""
    rows = [row for line in lines if (row := _SIZED.match(line)) and _PATH.match(row[2])]
    sizes = [("BKMGT".find(row[1][-1]), len(row[1].split(".")[0]), row[1]) for row in rows]
    return len(rows) == len(lines) and sizes not in (sorted(sizes), sorted(sizes, reverse=True))


def _paths(lines: list[str], omitted: Omissions) -> list[str]:
    root, others = Folder(), []
    for line in lines:
        if _is_path(line):
            root.add_path(line)
        elif line:
            others.append(line)
    return root.lines(omitted) + others


def _is_lone_path(line: str) -> bool:
    return bool(_PATH.match(line.lstrip()))


def _runs_of_paths(lines: list[str], omitted: Omissions) -> list[str]:
    """A long list of paths amid other lines, which stay as they are."""
    kept: list[str] = []
    for in_run, group in groupby(lines, _is_lone_path):
        run = list(group)
        is_list = in_run and len(run) >= MIN_RUN
        kept += _paths([line.lstrip() for line in run], omitted) if is_list else run
    return kept


def _sized_paths(lines: list[str], omitted: Omissions) -> list[str]:
    root, others = Folder(), []
    for line in lines:
        if row := _SIZED.match(line):
            root.add_path(row[2], f" {row[1]}")
        elif line:
            others.append(line)
    return root.lines(None) + others


def _recursive_ls(lines: list[str], omitted: Omissions) -> list[str]:
    root, others, folder = Folder(), [], "."
    for previous, line in zip(["", *lines], lines, strict=False):
        if _NOTICE.match(line):
            others.append(line)
        elif line.endswith(":") and not previous:
            folder = line[:-1].rstrip("/")
            root.add_path(f"{folder}/")
        elif line:
            root.add_path(f"{folder}/{line}")
    return root.lines(omitted) + others


def _drawn_tree(lines: list[str], omitted: Omissions) -> list[str]:
    kept: list[str] = []
    root = Folder()
    parents: list[tuple[int, str]] = []
    for line in [*lines, ""]:
        if branch := _BRANCH.match(line):
            while parents and parents[-1][0] >= len(branch[1]):
                parents.pop()
            details, name = _DETAILS.findall(branch[2])[0]
            if name.endswith(" deduped"):  # `npm ls` marks each package that it shows twice
                name = name.removesuffix(" deduped")
                omitted.add('"deduped" mark')
            parents.append((len(branch[1]), name.removesuffix("/")))
            if len(parents) > MAX_DEPTH:
                return lines
            slash = "/" if name.endswith("/") else ""
            root.add([part for _, part in parents], " ".join([slash, *details.split()]))
        else:
            kept += [*root.lines(omitted), line]
            root, parents = Folder(), []
    return [line for line in kept if line]
