"""What each compressor must never drop, and what none of them may touch."""

import json

import pytest

from kontext_agent.compress import shorten

PASSING = "".join(f"tests/test_a.py::test_{n} PASSED [ 50%]\n" for n in range(30))


def short(text, kind=None):
    return shorten(text.encode(), kind).data.decode()


@pytest.mark.parametrize(
    "text",
    [
        f'EXPECTED = """\n{PASSING}"""\n',
        f"Run it:\n\n```\n{PASSING}== 30 passed in 0.1s ==\n```\n",
        "".join(f"{n:6}\t    total += {n}\n" for n in range(50)),
        "".join(f"{n}:    total += {n}\n" for n in range(50)),
        "".join(f"2026-01-01 10:00:{n:02},sensor a,21.{n}\n" for n in range(50)),
        "".join(f"2026-01-01 10:00:{n:02}\tsensor\t21.{n}\n" for n in range(50)),
        "".join(f" {n} | 2026-01-01 10:00:{n:02} | paid\n" for n in range(50)),
        "".join(f"INSERT INTO t VALUES ('2026-01-01 10:00:{n:02}', 'a');\n" for n in range(50)),
        "Building a house takes time.\nChecking the walls takes more.\n" * 20,
        "✓ buy the milk\n✓ post the letter\n" * 20,
        '{\r\n  "a": 1, // a comment\r\n  "b": 2\r\n}\r\n' * 20,
        '{\n      "a": 1,\n      "a": 2\n}\n',
        "1/2 cup of milk\r3/4 cup of flour\r" * 20,
        "\x1b[34mdef\x1b[0m f():\n    pass\n" * 20,
        "[" * 5000 + "]" * 5000,
        "".join(f"{n}\tsrc/app/file_{n}.py\n" for n in range(50, 0, -1)),
        "\0" + PASSING,
        "",
    ],
    ids=range(18),
)
def test_source_prose_and_data_are_unchanged(text):
    assert short(text) == text


def test_a_failing_tests_output_is_kept_even_if_it_looks_like_noise():
    printed = "Processing order.csv\ndatabase ... ok\n1 | alice\n2 | bob\n"
    report = f"=== FAILURES ===\n___ test_b ___\nE  boom\n--- Captured stdout call ---\n{printed}"
    result = short(f"{PASSING}{report}=== 1 failed, 30 passed in 0.1s ===\n")
    assert printed in result
    assert "30 passing lines" in result


def test_a_step_that_reports_something_is_kept():
    steps = "".join(f"Compiling errors-{n}.c\n" for n in range(20))
    results = "Checking a.cfg: 3 keys missing\nDownloading b.zip failed\n"
    assert short(steps + results) == f"{results}[left out: 20 progress lines]\n"


def test_eslints_findings_stay_with_their_files():
    text = (
        "\n/app/a.js\n   1:5   error    'x' is never used      no-unused-vars\n"
        "  12:5   error    'x' is never used      no-unused-vars\n"
        "  13:1   warning  Unexpected console     no-console\n"
        "\n/app/b.js\n   2:1   error    Missing semicolon      semi\n\n4 problems\n"
    )
    assert short(text).splitlines() == [
        "/app/a.js",
        "1:5 12:5 error 'x' is never used no-unused-vars",
        "13:1 warning Unexpected console no-console",
        "/app/b.js:2:1 error Missing semicolon semi",
        "4 problems",
    ]


def test_context_is_told_from_a_path_with_dashes():
    path = "docs/2026-01-02-release-notes.md"
    text = f"{path}-6-before\n{path}:7:a-1-b\n{path}-8-at 10:30:00\n--\n{path}:20:c\n"
    assert short(text) == f"{path}\n before\n7 a-1-b\n at 10:30:00\n--\n20 c\n"


def test_changed_lines_are_exact_even_if_they_look_like_headers():
    changes = "--- a comment\r\n+++ \x1b[0m\n"
    header = "diff --git a/q.sql b/q.sql\nindex 1234567..89abcde 100644\n--- a/q.sql\n+++ b/q.sql\n"
    result = short(f"{header}@@ -10,5 +10,5 @@\n a\n b\n{changes} c\n d\n")
    assert result == f"diff q.sql\n@@ 11\n b\n{changes}[left out: 3 context lines]\n"


def test_json_values_keep_their_digits_and_their_types():
    text = """[
        {"id": 12345678901234567890123, "v": 1.10, "by": {"name": "null"}, "kind": "a"},
        {"id": 2, "v": "1.10", "by": {"name": null}, "kind": "a", "note": "x,y"},
        {"id": 3, "by": {"name": ""}, "kind": "a"}
    ]"""
    assert short(text).splitlines() == [
        "[3 records of id,v,by.name; all have kind:a",
        '12345678901234567890123,1.10,"null"',
        '2,"1.10",null,note:"x,y"',
        '3,,""]',
    ]


@pytest.mark.parametrize(
    "line",
    [
        '10.0.0.{n} - - [29/Dec/2026:10:00:{n:02} +0000] "GET /a/{n} HTTP/1.1" {status} 12',
        "Dec 29 10:00:{n:02} web1 app[{n}]: request r{n}x7k2m9q ended with status {status}",
        json.dumps({"level": "info", "msg": "done", "n": "{n}", "status": "{status}"}).join("{}"),
    ],
)
def test_a_failing_status_is_not_folded_into_the_others(line):
    lines = [line.format(n=n, status=503 if n == 17 else 200) for n in range(40)]
    result = short("\n".join(lines))
    assert lines[17] in result
    assert "×39" in result
    assert len(result.splitlines()) == 4


def test_caches_are_folded_unless_they_are_all_that_is_listed():
    caches = "".join(f"./src/__pycache__/m{n}.pyc\n" for n in range(9))
    assert "m8.pyc" in short(caches)
    assert short(f"./src/a.py\n./src/my notes.txt\n{caches}") == (
        "src/ a.py, my notes.txt\n[left out: 9 __pycache__ files]\n"
    )


def test_bytes_that_are_no_utf8_stay_as_they_are():
    assert b"caf\xe9 broke" in shorten(PASSING.encode() + b"caf\xe9 broke\n").data


def test_a_failure_that_is_printed_again_is_shown_once_unless_it_differs():
    failure = ["✖ rounds", *(f"  line {n} of a long message" for n in range(8))]
    again = [f"  {line}" for line in failure]
    shown = short("\n".join([*failure, "summary", *again]), "test")
    assert shown.count("line 7") == 1
    assert "✖ rounds [+8 lines as the first time]" in shown
    again[4] = f" {again[4]}"
    assert again[4] in short("\n".join([PASSING, *failure, "summary", *again]), "test")


@pytest.mark.parametrize(
    ("line", "end", "kept", "dropped"),
    [
        ("  ✔ adds item {n}", "  ✘ [fail]: rounds\n  1 test failed", "[fail]: rounds", "item 7"),
        ("Inst lib{n} (1.{n} x)\nConf lib{n} (1.{n} x)", "E: no room", "lib7 (1.7", "Conf"),
        ("-rw-r--r-- dev/dev   {n} 2026-01-02 10:00 a/{n}.py", "", "a/7.py 7", "10:00 a/"),
        ("├── pkg{n}@1.{n} deduped", "└── last@2", "pkg7@1.7", "1.7 deduped"),
        ("error: no {n}\n --> a.rs:{n}:1\n  ::: /rustc/5/ops.rs:{n}:8", "", "no 7", "ops.rs"),
    ],
)
def test_other_tools_of_a_known_type(line, end, kept, dropped):
    shown = short("".join(line.format(n=n) + "\n" for n in range(20)) + end)
    assert kept in shown
    assert dropped not in shown
