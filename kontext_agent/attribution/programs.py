"""The program that a command line runs. Only the names listed here are ever stored."""

import re
from collections.abc import Iterator

SEVERAL = "several commands"

_SUBCOMMANDS = {
    "git": """add apply bisect blame branch checkout cherry-pick clean clone commit config describe
        diff fetch grep init log ls-files ls-tree merge mv pull push rebase reflog remote reset
        restore rev-list rev-parse revert rm shortlog show stash status submodule switch tag
        worktree""",
    "npm": "audit ci exec i info init install list ls outdated pack publish run start test view",
    "cargo": "add bench build check clean clippy doc fmt install metadata nextest run test tree",
}
_PROGRAMS = """ack ag ansible awk aws az bash bat bazel biome black brew bun bundle cat cc chmod
    clang cmake composer cp ctest curl cut dart date deno df diff docker dotnet du echo env eslint
    fd file find flake8 flutter g++ gcc gcloud gh go gofmt golangci-lint gradle gradlew grep head
    helm java javac jest journalctl jq just kill kubectl ln ls lsof make mise mix mkdir mv mvn mypy
    mysql ninja nl node npx perl php phpunit pip playwright pnpm podman poetry pre-commit prettier
    printf ps psql pwd pylint pyright pytest python rails rake rg rm rspec rsync rubocop ruby ruff
    rustc sed sh sleep sort sqlite3 ssh stat swift systemctl tail tar tee terraform test touch tox
    tree tsc unittest uniq unzip uv uvx vitest wc wget which xargs xcodebuild yarn yq zig zsh"""
LISTED = frozenset(
    [SEVERAL, *_PROGRAMS.split(), *_SUBCOMMANDS]
    + [f"{program} {name}" for program, names in _SUBCOMMANDS.items() for name in names.split()]
)
FILE_VIEWERS = frozenset({"bat", "cat", "head", "nl", "sed", "tail"})

# These prepare the shell for the command that matters.
_PREPARATIONS = frozenset({"cd", "pushd", "popd", "export", "set", "source", ".", "true"})
_WRAPPERS = frozenset({"sudo", "time", "env", "nice", "nohup", "exec", "timeout", "{", "!"})
_SHELLS = frozenset({"bash", "sh", "zsh", "dash"})
_OPTIONS_WITH_VALUE = frozenset({"-C", "-c", "--git-dir", "--work-tree", "--prefix", "-w"})
_MAX_CHARACTERS = 2_000

_WORD = r"""(?:[^\s;|&'"\\()]++ | (?<=[<>])& | \\. | '[^']*+'? | "(?:[^"\\]++|\\.)*+"? )++"""
_TOKEN = re.compile(rf"\#[^\n]* | && | \|\| | [;|\n] | {_WORD}", re.VERBOSE | re.DOTALL)
# All up to the end of a pipeline or a here-document. Skipping it in one match is much faster.
_REST = re.compile(
    rf"(?: \#[^\n]*+ | (?!<<){_WORD} | (?!&&|\|\||<<)[^;\n] )*+", re.VERBOSE | re.DOTALL
)
_QUOTED = re.compile(r"""'([^']*)'?|"((?:[^"\\]|\\.)*)"?""", re.DOTALL)
_ASSIGNMENT_OR_NUMBER = re.compile(r"\w+=|\d+[smh]?$")
_PYTHON = re.compile(r"python[\d.]*")


def program_of(command: str) -> str:
    """Such as `git diff`, or `SEVERAL` for a list of unlike commands. It may not be listed."""
    line, start, found = command[:_MAX_CHARACTERS].replace("\\\n", " "), 0, ""
    while True:
        if name := _name(_first_command(line, start)):
            if found not in ("", name):
                return SEVERAL
            found = name
        rest = _REST.match(line, start)
        end = rest.end() if rest else start
        if end == len(line) or line[end] == "<":
            return found
        start = end + (1 if line[end] in ";\n" else 2)


def _first_command(line: str, start: int) -> Iterator[str]:
    """The words of a pipeline's first command, unquoted."""
    for match in _TOKEN.finditer(line, start):
        token = match[0]
        if token in ("&&", "||", ";", "\n", "|") or token.startswith(("<<", "#")):
            return
        yield _unquoted(token)


def _name(rest: Iterator[str]) -> str:
    for word in rest:
        if word not in _WRAPPERS and not (word[:1] == "-" or _ASSIGNMENT_OR_NUMBER.match(word)):
            program = word.rpartition("/")[2]
            break
    else:
        return ""
    if program in _SUBCOMMANDS:
        for word in rest:
            if word in _OPTIONS_WITH_VALUE:
                next(rest, "")
            elif not word.startswith(("-", "+")):
                return f"{program} {word}"
    elif program in _SHELLS:
        if re.fullmatch(r"-\w*c", next(rest, "")):
            return program_of(next(rest, ""))
    elif _PYTHON.fullmatch(program):
        module = next(rest, "") if next(rest, "") == "-m" else ""
        return module if module in LISTED else "python"
    return "" if program in _PREPARATIONS else program


def _unquoted(word: str) -> str:
    if "'" not in word and '"' not in word:
        return word
    return _QUOTED.sub(lambda quoted: quoted[1] or (quoted[2] or "").replace('\\"', '"'), word)
