"""Rules that go by the shape of the output, whatever tool printed it."""

import json

import pytest

from kontext_agent.compress import shorten


def short(lines):
    return shorten("".join(f"{line}\n" for line in lines).encode()).data.decode().splitlines()


@pytest.mark.parametrize(
    "lines",
    [
        [f"#define FLAG_{n:<10} 0x{n:04}    /* a flag */" for n in range(20)],
        ["Options", "-------", *(f"--flag-{n:<8} turns it on" for n in range(20))],
        [f"{n:6}\tsrc/app/file_{n}.py" for n in range(1, 20)],
        [f"> a quoted line, number {n}" for n in range(20)],
        ["Of these 20 tests, 3 failed.", *["We will look at them again."] * 9],
    ],
    ids=range(5),
)
def test_what_only_resembles_a_table_a_diff_or_a_test_run_is_unchanged(lines):
    assert short(lines) == lines


def test_a_table_names_the_rows_that_differ_from_the_usual():
    rows = [("NAME", "STATUS", "LAST SEEN")]
    rows += [(f"web-{n}", "Crashed" if n == 2 else "Running", f"{n}m ago") for n in range(8)]
    assert short(f"{a:20}{b:20}{c}" for a, b, c in rows)[:5] == [
        "[unless shown: STATUS=Running]",
        "NAME LAST SEEN",
        "web-0 0m ago",
        "web-1 1m ago",
        "web-2 2m ago\tSTATUS=Crashed",
    ]


def test_an_objects_id_is_shortened_and_a_checksum_is_not():
    assert short(f"100644 blob {str(n) * 40}\tsrc/{n}.py" for n in range(3))[:3] == [
        "[each name is followed by the * in: 100644 blob *]",
        "src/",
        " 0.py 0000000000",
    ]
    assert f" b.py {'b' * 40}" in short(f"{n * 40}  source/{n}.py" for n in "abcdef")


def test_a_match_that_many_files_have_is_shown_once_with_every_place():
    lines = [f"src/{name}.py:{n}:from pathlib import Path" for n, name in enumerate("abc", 1)]
    assert short([*lines, "src/a.py:9:Path()"]) == [
        "src/a.py",
        "9 Path()",
        "[in 3 files] from pathlib import Path",
        " src/ a.py:1 b.py:2 c.py:3",
    ]


def test_a_findings_path_is_shortened_only_if_its_name_is_unique():
    paths = ["app/one/a.py", "app/two/a.py", "app/two/b.py"]
    messages = ["error: the first long message", "error: the second long message"]
    assert short(f"  {path}:1:2 - {text}" for path in paths for text in messages)[1::2] == [
        "  at app/one/a.py:1:2, app/two/a.py:1:2, app/two/b.py:1:2",
        "  at app/one/a.py:1:2, app/two/a.py:1:2, b.py:1:2",
    ]


def test_a_message_after_carets_gets_its_place():
    finding = ["", "In run.sh line {}:", "echo $a", "     ^-- SC2086 (info): Quote it."]
    lines = [line.format(n) for n in (3, 8) for line in finding]
    assert short(lines)[0] == "run.sh:3:6 8:6 SC2086 (info): Quote it."


def test_a_time_is_not_taken_for_a_place():
    lines = [f"2026-01-02 10:00:{n:02} - INFO - took {n} ms" for n in range(20)]
    assert "[×20 " in short(lines)[0]


def test_a_log_repeats_no_time_or_source_except_for_a_problem():
    start = "Jan  2 10:00:00 web1 app[7]:"
    messages = ["starting", "listening", "cannot bind", "stopping"]
    assert short(f"{start} {message}" for message in messages) == [
        f"{start} starting",
        " ^ listening",
        f"{start} cannot bind",
        " ^ stopping",
    ]


def test_a_logs_long_folder_gets_a_name():
    folder = "/srv/application/releases/current"
    lines = short(f"10:00:0{n} read {folder}/{name}" for n, name in enumerate("abcdef"))
    assert lines[:3] == [f"[§1 is {folder}]", f"10:00:00 read {folder}/a", "10:00:01 read §1/b"]


def test_an_outline_loses_its_passing_tests_only_if_they_add_up():
    outline = ["Cart", *(f"  does thing {n}" for n in range(8)), "  rounds (FAILED - 1)"]
    end = ["", "Finished in 1 second", "9 examples, 1 failure"]
    assert short(outline + end)[:2] == ["Cart", "  rounds (FAILED - 1)"]
    assert "  printed by a test" in short([*outline, "  printed by a test", *end])


def test_a_context_diff_keeps_its_changes():
    hunk = ["*** 1,2 ****", "  same", "! old", "--- 1,2 ----", "  same", "! new"]
    lines = ["*** a\t2026-01-02", "--- b\t2026-01-02", "*" * 15, *hunk]
    assert short(lines)[:-1] == ["*** a", "--- b", *(row for row in hunk if row != "  same")]


def test_json_names_the_records_that_differ_from_the_usual():
    records = [{"v": f"1.{n}.0", "state": "failed" if n == 1 else "ready"} for n in range(8)]
    assert short([json.dumps(records)])[:3] == [
        "[8 records of v; unless shown state:ready",
        "1.0.0",
        "1.1.0,state:failed",
    ]


def test_scenarios_that_passed_are_left_out():
    block = ["", "  Scenario: {0} # a.feature:{0}", "    Then it adds # steps.py:2"]
    lines = [line.format(n) for n in range(5) for line in block]
    end = ["      41 != 42", "4 scenarios passed, 1 failed"]
    assert short(lines + end) == [*lines[-2:], *end, "[left out: 4 passing scenarios]"]


def test_an_indented_message_belongs_to_the_place_below_it():
    finding = ["  ! rule {0}", "   ,-[a.js:{0}:1]", " {0} | code", "   : ^^^^", "   `----"]
    lines = [line.format(n) for n in (1, 2) for line in finding]
    assert short(lines)[:3] == ["a.js", "1:1 ! rule 1", "2:1 ! rule 2"]


def test_a_total_is_not_taken_for_a_file():
    rows = [f"   {n}00  2026-01-02 10:00   source/{n}.py" for n in range(1, 10)]
    assert short([*rows, "  4500    9 files"])[-2:] == [" 9.py 900", "  4500    9 files"]


def test_json_between_a_tools_notices():
    lines = json.dumps({"tags": ["a", "b"]}, indent=8).splitlines()
    assert short(["npm warn old", *lines]) == ["{tags:[a,b]}", "npm warn old"]


def test_findings_with_no_colon_after_their_place():
    assert short(f"a.md:{n}:1 error MD033 HTML" for n in (1, 2)) == [
        "a.md:1:1 2:1 error MD033 HTML"
    ]


def test_a_listing_behind_a_runners_mark_keeps_every_name_and_size():
    rows = [f"npm notice 1.5kB lib/{name}.js" for name in "abcdefghijk"]
    rows.append("npm notice 20B lib/z.js")
    assert short(rows) == [
        "lib/",
        *(f" {name}.js 1.5kB" for name in "abcdefghijk"),
        " z.js 20B",
        '[left out: 12 "npm notice" marks]',
    ]


def test_a_test_run_behind_a_runners_mark_is_a_test_run():
    run = [*(f"  ✓ adds item {n}" for n in range(12)), "  ✗ rounds", "Tests: 1 failed, 12 passed"]
    assert short(f"web:test: {line}" for line in run)[:2] == run[-2:]


def test_unknown_text_keeps_the_start_that_its_lines_share():
    lines = [f"second witness: I saw the {word} go by." for word in ["cart", "bus", "van"] * 4]
    assert short(lines) == lines


@pytest.mark.parametrize(("order", "kept"), [(range(0, 101, 10), 0), ((40, 95, 20, 60, 5, 70), 6)])
def test_a_percentage_is_progress_only_if_it_climbs(order, kept):
    lines = [f"<bundle> {n}% of modules" for n in order]
    lines += ["<bundle> 100% failed on cart.ts", "error: no cart", "compiled with 1 error in 80 ms"]
    result = short(lines)
    assert sum("of modules" in line for line in result) == kept
    assert set(lines[-3:]) <= set(result)


def test_carets_with_no_margin_mark_the_line_of_an_excerpt_that_stays():
    excerpt = ["1 | import cart", "2 | test(() => {", "3 |   expect(n).toBe(2);", "      ^"]
    lines = [*excerpt, "error: got 1", "(fail) adds", " 1 fail", "Ran 1 tests in 2ms"]
    assert short(lines)[:2] == ["3 |   expect(n).toBe(2);", "error: got 1"]


def test_rows_with_permissions_in_an_unknown_layout_state_shared_columns_once():
    lines = [f".rw-r--r-- {n}k dev 29 Dec my file {n}" for n in range(1, 7)]
    assert short([*lines, "drwxr-xr-x - dev 29 Dec docs"]) == [
        "[unless shown: c1=.rw-r--r--, c3=dev, c4=29, c5=Dec]",
        "c2 c6",
        *(f"{n}k my file {n}" for n in range(1, 7)),
        "- docs\tc1=drwxr-xr-x",
    ]


def test_a_long_list_of_paths_amid_other_lines_becomes_a_tree():
    names = [f"{letter}.py" for letter in "abcdefghijklmnopqrst"]
    lines = ["Name: shop", "Files:", *(f"  shop/{name}" for name in names), "error: no licence"]
    assert short(lines) == ["Name: shop", "Files:", f"shop/ {' '.join(names)}", lines[-1]]


def test_bars_that_fill_up_are_progress_whatever_comes_before_them():
    bars = [f"{n * 50:6}K .......... .......... {n * 10:3}% 2M 0s" for n in range(1, 11)]
    assert short(["Saving to: a.bin", *bars, "ERROR 404: b.bin"])[:2] == [
        "Saving to: a.bin",
        "ERROR 404: b.bin",
    ]


def test_padded_results_between_bars_are_a_test_run():
    rows = [f"{f'Parked For {n} Hours':60}| {'FAIL' if n == 4 else 'PASS'} |" for n in range(9)]
    counts = "  Summary [0.8s] 9 tests run: 8 passed, 1 failed"
    assert short([*rows, counts, "Report: report.html"])[:2] == [rows[4], counts]


def test_a_search_under_headings_may_name_each_matchs_function():
    rows = ["3=def total(items):", *(f"{n}:        raise Empty" for n in range(9, 14))]
    assert short(["shop/cart.py", *rows, "shop/till.py", "2:        raise Shut"])[:4] == [
        "shop/",
        " cart.py",
        "3= def total(items):",
        "9,10,11,12,13 raise Empty",
    ]
