"""The project that a working folder belongs to. A worktree counts as its repository."""

import os
import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import PurePath, PureWindowsPath

from kontext_agent.agents.fields import repository_name
from kontext_agent.agents.reader import Project
from kontext_agent.endpoint.read import worktree_paths
from kontext_agent.endpoint.read.worktree_paths import is_home, own_home, with_slashes
from kontext_agent.names import composed, safe_name
from kontext_agent.usage import PROJECT_CERTAIN, PROJECT_GUESSED, PROJECT_LIKELY

# A checkout with such a name is named for its branch or its role, as in `shop/main`.
_BRANCH_NAMES = ("main", "master", "trunk", "develop")
_ROLE_NAMES = ("default", "dev", "repo", "checkout", "src")
_TEMPORARY = re.compile(
    r"((/private)?(/tmp|/var/tmp|/var/folders)|(?i:.*\WAppData\WLocal\WTemp))([/\\]|$)"
)
_ORIGIN = re.compile(r'\[remote "origin"\][^\[]*?\burl\s*=\s*(\S+)')


def locate(cwd: str, earlier: Sequence[str], so_far: Project, remote_name: str) -> Project:
    """The project of a session that works in `cwd` now, after working in `earlier` folders."""
    project = project_of(cwd)
    if project.rank == PROJECT_CERTAIN:
        return project
    first = earlier[0] if earlier else cwd
    if project.rank == PROJECT_GUESSED:
        # With no repository to ask, a folder belongs with an earlier one that holds it.
        cwd = next((folder for folder in earlier if _holds(folder, cwd)), cwd)
        project = project_of(cwd)
    if remote_name and (cwd == first or _holds(cwd, first) or _holds(first, cwd)):
        return Project(safe_name(composed(remote_name)), PROJECT_LIKELY)
    if project.rank != PROJECT_GUESSED:
        return project
    if cwd == first:
        # Under a home that is kept in git, this corrects a stored request that has the home's name.
        return Project(project.name, PROJECT_LIKELY) if _is_under_dotfiles(cwd) else project
    is_scratch = _TEMPORARY.match(cwd) and not _TEMPORARY.match(first)
    is_no_repository = so_far.rank == PROJECT_CERTAIN and os.path.isdir(cwd)
    if is_scratch or is_no_repository or is_home(cwd) or not project.name:
        return so_far
    return Project(project.name, PROJECT_LIKELY)


@lru_cache(maxsize=256)
def _is_under_dotfiles(cwd: str) -> bool:
    return os.path.isdir(cwd) and os.path.exists(f"{own_home()}/.git")


@lru_cache(maxsize=256)
def project_of(cwd: str) -> Project:
    folder, rank = _repository(cwd)
    path = PurePath(with_slashes(folder))
    name = path.name.removesuffix(".git")
    if rank == PROJECT_CERTAIN and name.lower() in _BRANCH_NAMES + _ROLE_NAMES:
        name = _origin_name(path) or name
    if name.lower() in _BRANCH_NAMES and (rank == PROJECT_CERTAIN or path.parent.name != "src"):
        name, rank = _parent_name(path) or name, max(rank, PROJECT_LIKELY)
    return Project(safe_name(composed(name)), rank)


def repository(cwd: str) -> str:
    """The top of the repository's main checkout, or the folder itself outside any."""
    return _repository(cwd)[0]


@lru_cache(maxsize=256)
def _repository(cwd: str) -> tuple[str, int]:
    """That folder, and how well it is known."""
    checkout, worktree = _checkout(cwd), worktree_paths.recognise(cwd)
    if checkout and worktree and not checkout.is_relative_to(worktree.kept_in):
        # Above a removed worktree there may be another repository, such as an agent's settings.
        checkout = checkout if os.path.isdir(cwd) else None
    if checkout:
        is_linked = os.path.isfile(checkout / ".git")
        return str(_main_checkout(checkout) if is_linked else checkout), PROJECT_CERTAIN
    if worktree is None:
        return cwd, PROJECT_GUESSED
    if not worktree.is_beside_repository:
        return worktree.repository, PROJECT_LIKELY
    folder, rank = _repository(worktree.repository)
    return folder, max(rank, PROJECT_LIKELY)


def _checkout(cwd: str) -> PurePath | None:
    start = PurePath(cwd)
    if not start.is_absolute():
        return None
    for folder in (start, *start.parents):
        if os.path.exists(folder / ".git"):
            # A home folder kept in git is not the project of everything under it.
            holds_home = PurePath(own_home()).is_relative_to(os.path.realpath(folder))
            in_home = PurePath(os.path.realpath(start)).is_relative_to(own_home())
            return None if holds_home and in_home and folder != start else folder
    return None


def _holds(outer: str, inner: str) -> bool:
    kind = PureWindowsPath if PureWindowsPath(outer).drive else PurePath  # that ignores case
    path = kind(with_slashes(outer))
    return bool(path.name) and not is_home(outer) and kind(with_slashes(inner)).is_relative_to(path)


def _parent_name(checkout: PurePath) -> str:
    return "" if is_home(str(checkout.parent)) else checkout.parent.name.removesuffix(".git")


def _origin_name(checkout: PurePath) -> str:
    try:
        with open(checkout / ".git/config", "rb") as file:
            origin = _ORIGIN.search(os.fsdecode(file.read(2**14)))
    except OSError:
        return ""
    return repository_name(origin[1]) if origin else ""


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
