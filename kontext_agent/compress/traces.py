"""Stack traces without the frames of libraries and runtimes."""

import re

from kontext_agent.compress.lines import Omissions

LIBRARY_PATH = re.compile(
    r"[/\\](?:site-packages|dist-packages|node_modules|gems|vendor|rustc|\.cargo/registry|pkg/mod)[/\\]"
    r"|/lib/python\d|<frozen |\bnode:[a-z_/]+:\d|^node_modules/|[ (]node_modules/"
    r"|/lib/ruby/|<internal:|\bext:\w++/|/rustlib/|\(internal/|\./vendor/|[ (]vendor/"
    r"|/src/(?:runtime|testing|reflect|net/http)/\w+\.(?:go|s):"
)
_LIBRARY_CALL = re.compile(
    r"\s+at (?:app//)?(?:(?:java|javax|jakarta|jdk|sun|com\.sun|kotlinx?|scala|junit|io\.netty"
    r"|reactor|worker\.org|System|Microsoft|Xunit|NUnit|org\.(?:junit|opentest4j|apache|gradle"
    r"|springframework|hibernate|eclipse|testng|assertj|hamcrest|mockito|scalatest))\."
    r"|<\w++>$|[\w. ]+\((?:<anonymous>|index \d+)\)$)"
)
_PYTHON_FRAME = re.compile(r'(\s*+)File "[^"]+", line \d+')
_ONE_LINE_FRAME = re.compile(
    r"#\d++ /|\s++(?:at |\u276f |from |# |/\S++:\d++:in |[\w.<> \[\]]{1,200} \(node:|node:)"
)
# Go and Rust name the function on one line, and give its place on the next.
_GO_CALL = re.compile(r"created by |[\w./*()\[\]-]++.*\)$|[\w./*-]+\(\)$")
_RUST_CALL = re.compile(r"\s++\d+: \S")
_CARETS = re.compile(r"\s++[~^]++\s*$")


def has_library_frames(lines: list[str]) -> bool:
    """As in the report of a crash, and not in a document that quotes a few."""
    dropped = len(lines) - len(without_library_frames(lines, Omissions()))
    return dropped >= max(3, 0.2 * len(lines))


def without_library_frames(lines: list[str], omitted: Omissions) -> list[str]:
    kept: list[str] = []
    frame_indent = None
    in_library = False
    for line in lines:
        if frame_indent is not None and line.startswith(frame_indent):
            if not in_library and not _CARETS.match(line):
                kept.append(line)
            continue
        frame_indent = None
        if frame := _PYTHON_FRAME.match(line):
            frame_indent = frame[1] + " "
            in_library = bool(LIBRARY_PATH.search(line))
        elif line.startswith("\t/"):
            in_library = bool(LIBRARY_PATH.search(line))
            if in_library and kept and _GO_CALL.match(kept[-1]):
                kept.pop()
        elif _ONE_LINE_FRAME.match(line):
            in_library = bool(LIBRARY_PATH.search(line) or _LIBRARY_CALL.match(line))
            if in_library and kept and _RUST_CALL.match(kept[-1]):
                kept.pop()
        else:
            in_library = False
        if in_library:
            omitted.add("library frame")
        else:
            kept.append(line)
    return kept
