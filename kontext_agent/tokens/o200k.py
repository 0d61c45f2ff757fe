"""OpenAI's o200k_base encoding, from the vocabulary in this package and never from the network."""

import gzip
import hashlib
import re
from binascii import a2b_base64
from collections.abc import Iterator
from pathlib import Path

import tiktoken

VOCABULARY = Path(__file__).with_name("o200k_base.tiktoken.gz")
SHA256 = "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d"

# tiktoken panics on a megabyte of spaces, and needs 50 bytes a character for any long run.
WINDOW = 262_144
_UP_TO_LAST_WORD_END = re.compile(r".*[A-Za-z0-9](?=[ \n])", re.DOTALL)

# The encoding's split pattern, as tiktoken publishes it.
_LEAD = r"[^\r\n\p{L}\p{N}]?"
_UPPER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"
_LOWER = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_CONTRACTION = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
_PLAIN_PIECES = (
    f"{_LEAD}{_UPPER}*{_LOWER}+{_CONTRACTION}",
    f"{_LEAD}{_UPPER}+{_LOWER}*{_CONTRACTION}",
    r"\p{N}{1,3}",
    r" ?[^\s\p{L}\p{N}]+[\r\n/]*",
    r"\s*[\r\n]+",
)
# In one group, the pieces that have no look-ahead are matched in one search, which is faster.
_PATTERN = rf"(?:{'|'.join(_PLAIN_PIECES)})|\s+(?!\S)|\s+"


class O200kBase:
    name = "o200k_base"

    def __init__(self) -> None:
        vocabulary = gzip.decompress(VOCABULARY.read_bytes())
        if hashlib.sha256(vocabulary).hexdigest() != SHA256:
            raise ValueError("the vocabulary's hash is wrong")
        # Each line is a token and its rank, and the ranks count up from 0.
        ranks = {a2b_base64(token): rank for rank, token in enumerate(vocabulary.split()[::2])}
        self._encoding = tiktoken.Encoding(
            self.name, pat_str=_PATTERN, mergeable_ranks=ranks, special_tokens={}
        )

    def count(self, data: bytes) -> int:
        encode, text = self._encoding.encode_ordinary, data.decode(errors="replace")
        if len(text) <= WINDOW:
            return len(encode(text))
        return sum(len(encode(window)) for window in _windows(text))


def _windows(text: str) -> Iterator[str]:
    """Cut at the end of a word where there is one: no token spans such a place."""
    start = 0
    while len(text) - start > WINDOW:
        word = _UP_TO_LAST_WORD_END.match(text, start, start + WINDOW)
        end = word.end() if word else start + WINDOW
        yield text[start:end]
        start = end
    yield text[start:]
