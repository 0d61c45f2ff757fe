"""`git status`, long or short, and `--name-status`: the files of each state as a tree."""

import re
from collections import defaultdict

from kontext_agent.compress.folder_tree import Folder
from kontext_agent.compress.lines import Omissions, share

_START = re.compile(r"On branch |HEAD detached |Not currently on any|(?:interactive )?rebase in ")
_LONG = re.compile(r"\t(?:([a-z ]{1,20}:) ++)?(.+)")
_SHORT = re.compile(r"([ MADRCUT][ MADUT] |\?\? |!! |[MADTU]\t)(\S++|\".+\"|\S+ -> \S+)$")
_RENAME = re.compile(r"[RC]\d{3}\t")
_HINT = re.compile(r' +\(use "git (?:add|restore|rm|checkout --|reset HEAD)')


def recognises(lines: list[str]) -> bool:
    if _START.match(lines[0]):
        return any(line.startswith("\t") for line in lines)
    lines = lines[1:] if lines[0].startswith("## ") else lines
    return share(lines, lambda line: _SHORT.match(line) or _RENAME.match(line)) == 1


def shorten(lines: list[str], omitted: Omissions) -> list[str]:
    is_long = bool(_START.match(lines[0]))
    kept: list[str] = []
    states: dict[str, Folder] = defaultdict(Folder)
    for line in [*lines, ""]:
        entry = (_LONG if is_long else _SHORT).match(line)
        if entry and " " not in entry[2] and '"' not in entry[2]:
            states[entry[1] or "" if is_long else f"[{entry[1][:-1]}]"].add_path(entry[2])
        elif entry:
            kept.append(f"{entry[1] or ''} {entry[2]}" if is_long else line)
        elif _HINT.match(line):
            omitted.add("hint")
        elif line and not is_long:
            kept.append(line)
        else:
            for state, files in states.items():
                kept += [state, *files.lines(None)]
            states.clear()
            kept.append(line)
    return [line for line in kept if line]
