"""Tools that no rule names. Each output here is made up, in the shape of a real one."""

import json

import pytest

from kontext_agent.compress import shorten

NAMES = "ant bee cat dog eel fox gnu hen ibis jay koi lark".split()  # noqa: SIM905


def short(lines):
    return shorten("".join(f"{line}\n" for line in lines).encode()).data.decode().splitlines()


@pytest.mark.parametrize(
    "lines",
    [
        [f"{n} bottles of beer on the wall" for n in range(30)],
        [f"  timeout_{n}: {n}0ms" for n in range(30)],
        [f"- Request {n} took {n}0 ms" for n in range(30)],
        [f"    wait(job, {n}); // {n}0 ms" for n in range(30)],
        [f"{n:6}\tGET /items/{n} 200 {n} ms" for n in range(30)],
        [f"example.com/{name},v1.0.2,h1:c2lnbg" for name in NAMES],
        [f"## 2.4.{n}" for n in range(12)],
        ["| name | legs |", "|------|------|", *(f"| {name:4} | 4    |" for name in NAMES)],
        ["+------+------+", *(f"| {name:4} | 4    |\n+------+------+" for name in NAMES)],
        ["Animal", *(f" +-- {name}" for name in NAMES)],
        ["The server answers with its version:", '{ "version": 1 }'],
        ["Subject: hello", "Date: Fri, 20 Apr 2001 20:16:13 -0400 (EDT)", "To: dev", "From: me"]
        * 5,
        ["void nothing(void)", "{", "}"],
        [f"\x1b[1m{name}\x1b[0m: true" for name in NAMES],
    ],
    ids=range(14),
)
def test_what_people_write_is_unchanged_however_it_repeats(lines):
    assert short(lines) == "\n".join(lines).splitlines()


@pytest.mark.parametrize(
    "line",
    [
        "{} works ... ok (3ms)",
        " 1/12 shop / {}      OK      0.01s",
        "Test Case 'Shop.{}' passed (0.001 seconds)",
        "//shop:{}_test      (cached) PASSED in 0.3s",
        "  Passed Shop.{} [< 1 ms]",
        "  test_{}:\t\t.: (0.0002)",
        "├─ {}() test ✔",
        "test_{0} (shop.Test.test_{0})\nWhat it does ... ok",
        "  group {}\n    ✓ works",
        "  * test {} (0.01ms) [L#4]",
    ],
)
def test_a_pass_is_known_by_its_mark(line):
    end = ["rounds: expected ok", "12 tests, 1 failure"]
    assert short([*map(line.format, NAMES), *end])[:-1] == end


def test_what_tests_print_is_no_pass():
    printed = [f"OK: connected to {name}" for name in NAMES[:4]]
    passes = [f"  ✓ {name}" for name in NAMES]
    assert short([*printed, *passes, "  12 passing"])[:-1] == [*printed, "  12 passing"]


def test_a_place_in_a_failures_margin_is_kept():
    report = [" ✘ rounds", "   │", "   │ /app/CartTest.php:9", "   │", "Tests: 13, Failures: 1."]
    assert "  /app/CartTest.php:9" in short([*(f" ✔ {name}" for name in NAMES), *report])


def test_only_the_last_step_about_a_package_stays():
    steps = [f"  - {verb} {name} (1.2)" for verb in ("Locking", "Installing") for name in NAMES[:5]]
    assert short([*steps, *(f"Warming {name}" for name in NAMES), "Skipping eel"]) == [
        "[each: - Installing … (1.2)] ant, bee, cat, dog, eel",
        "Skipping eel",
        "[left out: 17 progress lines]",
    ]


def test_messages_that_start_alike_stay_whole():
    messages = [f"ld: undefined reference to {name}" for name in NAMES]
    assert short([*(f"cc -c {name}.c" for name in NAMES), *messages])[:-1] == messages


def test_a_counter_marks_progress_unless_it_installs_or_fails():
    needed = ["(1/2) Installing ant (1.2-r0)", "[9/12] bee.o: cannot open"]
    assert short([*(f"[3/12] obj/{name}.o" for name in NAMES), *needed])[:-1] == needed


@pytest.mark.parametrize(
    ("finding", "message"),
    [
        ("src/a.go:{}:2: unused x\n\tx := 1\n\t^", "unused x"),
        ("src/a.go\n{}:2  Error: unused x", "Error: unused x"),
        ("  warning: unused x\n  │\n1 │ x = 1\n  │ ~\n  └─ src/a.go:{}:2", "warning: unused x"),
        ("✘ [ERROR] no x\n\n    src/a.go:{}:2:\n  1 │ x\n    ╵ ~", "✘ [ERROR] no x"),
    ],
)
def test_findings_of_other_shapes(finding, message):
    assert short(map(finding.format, (3, 8)))[0] == f"src/a.go:3:2 8:2 {message}"


def test_a_note_that_only_the_first_finding_has_does_not_set_it_apart():
    first, second = (f"warning: unused\n --> a.rs:{n}:1" for n in (1, 2))
    note = "  = note: `#[warn(unused)]` on by default"
    assert short([first, note, second]) == ["a.rs:1:1 2:1 warning: unused", note]


def test_a_box_and_its_colours_are_dropped():
    box = ["\x1b[31m╷\x1b[0m", "│ Error: no variable", "│", "│ on main.tf line 3", "╵"]
    assert short(box * 2)[:2] == ["Error: no variable", "on main.tf line 3"]


@pytest.mark.parametrize(
    "line",
    [
        "GET /items/{n} {status} {n}.5 ms",
        "17673480{n:02}.123 TCP_MISS/{status} http://example.com/a",
        "time=2026-01-02T10:00:{n:02}Z level=INFO msg=served http={status}",
        "7:M 02 Jan 2026 9:00:{n:02}.123 served with {status}",
        "info: Shop.Server[2]\n      served {n} - {status}",
    ],
)
def test_a_log_of_any_time_format_folds_but_keeps_a_failing_status(line):
    lines = [line.format(n=n, status=503 if n == 17 else 200) for n in range(40)]
    shown = "\n".join(short(lines))
    assert lines[17] in shown
    assert "[×39" in shown


def test_a_logs_names_are_all_listed():
    lines = [f"10:00:{n:02} greeted user {name}" for n, name in enumerate(NAMES)]
    assert short(lines)[0] == f"{lines[0]} [×12 until 10:00:11; {' '.join(NAMES)}]"


def test_a_fields_rare_value_keeps_its_line():
    plans = ["free", "pro"] * 3
    lines = [f"10:00:00 sold plan={plan} took=1s" for plan in [*plans, "gold", *plans]]
    lines[1] = lines[1].replace("1s", "900ms")
    first, rare, *_ = short(lines)
    assert first.endswith("[×12 until 10:00:00; free pro; 1s 900ms]")
    assert rare == " sold plan=gold took=1s"


def test_a_crash_loses_only_its_library_frames():
    own = ["TypeError: no x", "    at run (/app/a.js:1:2)"]
    frames = [f"    at {name} (/app/node_modules/b/c.js:1:2)" for name in NAMES]
    assert short(own + frames) == [*own, "[left out: 12 library frames]"]


def test_a_drawn_table_keeps_its_cells():
    rows = [f"│ {name:6} │ {n:4} │" for n, name in enumerate(["name", *NAMES])]
    shown = short(["┌────────┬──────┐", rows[0], "├────────┼──────┤", *rows[1:]])
    assert shown == [f"{name} {n}" for n, name in enumerate(["name", *NAMES])]


@pytest.mark.parametrize("row", ["{size}\t{path}", "{path} {size}", "{path}:{size}"])
def test_paths_with_a_figure_keep_their_order(row):
    sizes = {"app/web/b.py": 90, "app/web/a.py": 70, "app/c.py": 50}
    shown = short(row.format(path=path, size=size) for path, size in sizes.items())
    assert shown == ["app/", " web/", "  b.py 90", "  a.py 70", " c.py 50"]


def test_blame_keeps_each_line_exactly():
    commits = ["aaaaaaa", "aaaaaaa", "bbbbbbb", "aaaaaaa"]
    lines = [f"{c} (dev 2026-01-02 10:00:00 +0000 {n})   x = 1" for n, c in enumerate(commits)]
    assert "|".join(short(lines)[:-1]) == (
        "[aaaaaaa dev 2026-01-02]|0   x = 1|1   x = 1|[bbbbbbb dev 2026-01-02]|2   x = 1"
        "|[aaaaaaa]|3   x = 1"
    )


def test_git_log_with_a_graph_and_files_states():
    lines = [f"* commit {'a' * 40}", "| Commit: dev", "|     Fix it", "| M\tsrc/a", "| A\tsrc/b"]
    assert short(lines) == ["commit aaaaaaaa", "Commit: dev", "Fix it", " src/ a M, b A"]


@pytest.mark.parametrize(
    ("lines", "shown"),
    [
        (["v1:src/a.py:3:  x", "v1:src/a.py:9:  x"], ["v1:src/a.py", "3,9 x"]),
        (["src/a.py:3:5:    x", "src/a.py:9:5:    y"], ["src/a.py", "3:5 x", "9:5 y"]),
        (["src/a.py=1=def f():", "src/a.py:3:  x"], ["src/a.py", "1= def f():", "3 x"]),
    ],
)
def test_a_search_with_a_revision_a_column_or_a_function(lines, shown):
    lines = [line.replace("src/", "src/" * 9) for line in lines]
    assert short(lines)[:-1] == [line.replace("src/", "src/" * 9) for line in shown]


def test_a_diff_names_a_file_and_a_function_once():
    hunk = ["@@ -{0},1 +{0},1 @@ def total(items, rate):", "-a", "+b"]
    lines = ["--- old/a.py", "+++ new/a.py", *(line.format(n) for n in (3, 9) for line in hunk)]
    assert short(lines) == ["+++ new/a.py", "@@ 3 def total", "-a", "+b", "@@ 9", "-a", "+b"]


def test_a_long_json_value_is_named_unless_the_data_has_the_mark():
    url = "https://example.com/a/long/path/to/a/page"
    data = {"a": url, "b": [url], "c": url}
    assert short(["Fetched 1 page", json.dumps(data)]) == [
        f"{{a:§1={url},b:[§1],c:§1}}",
        "Fetched 1 page",
    ]
    assert short([json.dumps(data | {"d": "§1"}, ensure_ascii=False)])[0].count(url) == 3


@pytest.mark.parametrize("version", ["1.{}.0", "v2.0.{}", "0.{}-2", "1:3.{}+dfsg-1"])
def test_a_log_lists_each_name_with_its_version(version):
    named = [f"{name} {version.format(n)}" for n, name in enumerate(NAMES)]
    shown = short([f"2026-01-05 10:00:00 status installed {one}" for one in named])
    assert len(shown) == 3
    assert all(one in shown[0] for one in named)


def test_findings_in_a_part_of_a_file_are_grouped():
    lines = [f"app/cmd.py:docstring of app.cmd:{n}: WARNING: Unknown target" for n in (8, 10, 12)]
    assert short(lines) == ["app/cmd.py:docstring of app.cmd:8 10 12 WARNING: Unknown target"]
