"""`ls -l` and `tar tv`: each name with its size, and the other columns only where unusual."""

import re
from collections import Counter

from kontext_agent.compress.by_folder import by_folder
from kontext_agent.compress.folder_tree import CACHE
from kontext_agent.compress.lines import Omissions

ROW = re.compile(
    r"(?: *+\d++ ++){0,2}(?P<mode>[-dlcbps][-rwxsStT]{9})[.+@]? ++(?:\d++ )?"
    r" *+(?P<owner>\S++(?: ++\S++)??) ++(?P<size>\d[\d.,]*+[BKMGTP]?) "
    r"(?P<day>\w{3} ++\d\d?|\d{4}-\d\d-\d\d| ?\d\d? \w{3}) ++"
    r"(?P<time>\d\d:\d\d(?::[\d.]++(?: [-+]\d{4})?)?|\d{4}) (?P<name>.+)"
)
_COLUMNS = ("mode", "owner", "day", "time")
_TOTAL = re.compile(r"total [\d.,]+\w?$")


def is_row(line: str) -> bool:
    return bool(ROW.match(line) or _TOTAL.match(line))


def shorten(lines: list[str], omitted: Omissions) -> list[str]:
    rows = [ROW.match(line) for line in lines]
    found = [row for row in rows if row]
    if not found:
        return lines
    usual = {name: Counter(row[name] for row in found).most_common(1)[0][0] for name in _COLUMNS}
    folder_modes = Counter(row["mode"] for row in found if row["mode"][0] == "d")
    folder_mode = "".join(mode for mode, _ in folder_modes.most_common(1))
    shared = " ".join(" ".join(usual.values()).split())
    folders = f", folders {folder_mode}" if folder_mode else ""
    kept = [f"[name and size; unless shown: {shared}{folders}]"]
    cache = None
    run: list[tuple[str, str]] = []
    for line, row in zip(lines, rows, strict=True):
        if not row:
            kept += by_folder(run)
            run = []
            if line.endswith(":") and len(kept) > 1:
                cache = next(filter(CACHE.fullmatch, line[:-1].split("/")), None)
            if line and not _TOTAL.match(line) and not (cache and line.endswith(":")):
                kept.append(line)
        elif cache:
            omitted.add(f"{cache} file")
        else:
            is_folder = row["mode"][0] == "d"
            expected = usual | {"mode": folder_mode} if is_folder else usual
            if " -> " in row["name"]:  # the arrow says that it is a link
                expected = usual | {"mode": row["mode"]}
            other = [
                " ".join(row[name].split()) for name in _COLUMNS if row[name] != expected[name]
            ]
            name = f"{row['name'].removesuffix('/')}/" if is_folder else row["name"]
            path, arrow, target = name.partition(" -> ")
            run.append((path, " ".join([arrow + target, row["size"], *other])))
    return [*kept, *by_folder(run)]
