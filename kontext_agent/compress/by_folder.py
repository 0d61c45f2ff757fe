"""Lines about files, in their order, with a folder printed once for the files that follow it."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from os.path import commonprefix

# A shorter folder costs less than a line of its own.
MIN_FOLDER = 3
MAX_LEVELS = 4


def by_folder(files: Sequence[tuple[str, str]], indent: str = " ", level: int = 0) -> Iterator[str]:
    """Each file is a path and the text that follows it. Under a folder, it is indented."""
    for _, group in groupby(files, lambda file: _top_folder(file[0])):
        run = list(group)
        start = commonprefix([path.rstrip("/") for path, _ in run])  # noqa: RUF071 (cut below)
        folder = start[: start.rfind("/") + 1]
        if len(run) > 1 and len(folder) >= MIN_FOLDER and level < MAX_LEVELS:
            yield indent * level + folder
            inner = [(path.removeprefix(folder), text) for path, text in run]
            yield from by_folder(inner, indent, level + 1)
        else:
            yield from (indent * level + path + text for path, text in run)


def _top_folder(path: str) -> str:
    return path[: path.rstrip("/").find("/", MIN_FOLDER - 1) + 1]
