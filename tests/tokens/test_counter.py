import gzip
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kontext_agent import tokens
from kontext_agent.tokens import o200k

VECTORS = json.loads(Path(__file__).with_name("vectors.json").read_bytes())["vectors"]


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["name"])
def test_counts_on_which_independent_implementations_agree(vector):
    data = bytes.fromhex(vector["bytes_hex"]) if "bytes_hex" in vector else vector["text"].encode()
    assert (tokens.default().name, tokens.default().count(data)) == ("o200k_base", vector["count"])


@given(st.lists(st.sampled_from(["def", "it's", "12345", "naïve→x", "  a", "\n\nb", "(c"])))
def test_counting_in_windows_changes_no_count(words):
    data = " ".join(words).encode()
    whole = tokens.default().count(data)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(o200k, "WINDOW", 16)
        assert tokens.default().count(data) == whole


@pytest.mark.parametrize(
    "content",
    [None, b"not gzip", gzip.compress(b"YQ== 0\n")],
    ids=["missing", "damaged", "altered"],
)
def test_a_missing_or_altered_vocabulary_gives_the_fallback(content, tmp_path, monkeypatch):
    monkeypatch.setattr(o200k, "VOCABULARY", tmp_path / "vocabulary.gz")
    if content:
        o200k.VOCABULARY.write_bytes(content)
    with pytest.warns(RuntimeWarning, match="Counting as chars/4"):
        counter = tokens.default.__wrapped__()
    assert (counter.name, counter.count("éééé ééé abc".encode()), counter.count(b"abc")) == (
        "chars/4",
        3,
        0,
    )
