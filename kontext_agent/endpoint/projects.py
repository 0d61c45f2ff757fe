"""The project that a working folder belongs to. A worktree counts as its repository."""

import os
from functools import lru_cache
from pathlib import PurePath

from kontext_agent.names import tidy

# These outlive the worktree's own folder, which is often deleted before an import.
_WORKTREE_FOLDERS = ("/.claude/worktrees/", "/.worktrees/")


@lru_cache(maxsize=256)
def project_name(cwd: str) -> str:
    return tidy(PurePath(repository(cwd).replace("\\", "/")).name.removesuffix(".git"))


def is_excluded(folder: str, excluded: tuple[str, ...]) -> bool:
    if not (folder and excluded):
        return False
    places = {folder, os.path.realpath(folder), repository(folder)}
    barred = {*excluded, *map(os.path.realpath, excluded)}
    return any(PurePath(place).is_relative_to(bar) for place in places for bar in barred)


@lru_cache(maxsize=256)
def repository(cwd: str) -> str:
    """The top of the repository's main checkout, or the folder itself outside any."""
    for marker in _WORKTREE_FOLDERS:
        cwd = cwd.partition(marker)[0]
    start = PurePath(cwd)
    if start.is_absolute():
        for folder in (start, *start.parents):
            # A home folder kept in git is not the project of everything under it.
            if folder != start and str(folder) == os.path.expanduser("~"):
                break
            if os.path.isdir(folder / ".git"):
                return str(folder)
            if os.path.isfile(folder / ".git"):
                return str(_main_checkout(folder))
    return cwd


def _main_checkout(worktree: PurePath) -> PurePath:
    """A worktree's .git file says `gitdir: <repository>/.git/worktrees/<name>`."""
    try:
        with open(worktree / ".git", "rb") as file:
            pointer = os.fsdecode(file.readline(4096)).removeprefix("gitdir:").strip()
    except OSError:
        return worktree
    git_folder = PurePath(os.path.normpath(worktree / pointer))
    if git_folder.parent.name != "worktrees":
        return worktree
    common = git_folder.parent.parent
    return common.parent if common.name.startswith(".") else common
