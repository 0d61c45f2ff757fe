"""Tells what people write (source, prose, settings and data files) from what tools print."""

import re
from itertools import islice, pairwise, takewhile

from kontext_agent.compress.lines import share

_START = re.compile(
    r"#!/|#include [<\"]|<\?php|\"\"\"|/\*|// |(?:import|package|use) [\w.:{*\"'(]+(?:;|$| from |,)"
    r"|from [\w.]+ import |(?:async |export |pub )?(?:def|class|func|fn|function) \w+ ?[(:{<]"
    r"|(?:export |const |let |var )*[A-Za-z_]\w* = \S|cat .*<<"
    r"|\.\\\"|\.(?:TH|TP|SH)\b|#{1,3} [A-Z](?!ubtest:|\w+:$)"
)
_WRITTEN = re.compile(
    "|".join(
        (
            # A comment, a tag, a quote, a directive, or an item of a list.
            r"""\s*+(?:#(?!\d)|//|/\*|<[\w/!?]|[-*>;%] |["'`@.\\][A-Za-z]|\d++[.)] |[|"'])""",
            r"\s*+(?:def|class|if|elif|else|for|return|import|end|fi|do|let|var|const|echo|set)\b",
            # A setting, an assignment or a call.
            r"\s*+(?!error|warning|note|go|npm)[a-z_$][\w.-]*+:(?: |$)",
            r"\s*+[\w.$\[\]-]++(?: ++[:+]?= |=\S*+$|\()",
            r".*(?:[;{},(\[\\]|\):)$",
            # A numbered line, and a row of data.
            r"\s*+\d++(?:[\t→|-]|:(?!\d\d:)| ++\||  )(?!\d\d-)",
            r"(?:[^,;\t|]*+(?:[,;|](?! )|\t)){2}|\S*+$",
        )
    )
)
_WORD = re.compile(r"[^\W\d_]++[.,;:?!]?")


def starts_as_source(lines: list[str]) -> bool:
    """True also of a program or a document that mostly quotes a tool's output."""
    # A tool's own quotes of source have carets under them, or follow a banner.
    unmarked = (line for line, below in pairwise([*lines[:5], ""]) if below.strip()[:1] != "^")
    start = takewhile(lambda line: not line.startswith("==="), islice(unmarked, 4))
    return any(map(_START.match, start)) or any(line.startswith("```") for line in lines)


def may_be_written(lines: list[str]) -> bool:
    """It errs towards yes. Only a rule that has weak evidence of a type needs to ask."""
    return share(lines, lambda line: _WRITTEN.match(line) or _is_sentence(line)) >= 0.4


def _is_sentence(line: str) -> bool:
    words = line.split()
    return len(words) >= 6 and share(words, _WORD.fullmatch) >= 0.85
