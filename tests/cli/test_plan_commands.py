"""heddle plan show, diff and merge."""

import json
import os
import unicodedata

import pytest
from support import FAILURE, WRONG_CALL, error_of, report, run, written
from tuned import names_in, plan_in


def plan(path, milliseconds=0.25, source="abc", **tactics):
    """Writes a plan with a choice point for each keyword."""
    choices, timings = [], []
    for name, tactic in tactics.items():
        point = {"name": name, "kind": "sm_90", "units": 132, "inputs": "int8", "outputs": "int32", "size_class": 20}
        choices.append(point | {"source": source, "implementation": name, "tactic": tactic})
        timings.append(point | {"candidates": [{"candidate": f"{name} [{tactic}]", "milliseconds": milliseconds}]})
    return written(path, json.dumps({"format": "heddle-plan", "version": 1, "choices": choices, "timings": timings}))


def tactics_in(path):
    return {choice["name"]: choice["tactic"] for choice in plan_in(path)["choices"]}


def test_show():
    path = plan("a.json", blur="block=64", größe="block=128")
    assert run("plan", "show", path).stdout.splitlines() == [
        "choice point  kind   units  size class  formats            choice     time (ms)",
        "blur          sm_90    132          20  (int8) -> (int32)  block=64      0.2500",
        "größe         sm_90    132          20  (int8) -> (int32)  block=128     0.2500",
    ]
    assert report("plan", "show", path) == plan_in(path)
    assert "no choices" in run("plan", "show", plan("empty.json")).stdout


def test_show_gives_no_time_for_an_edited_choice():
    edited = plan_in(plan("a.json", blur="block=64"))
    edited["choices"][0]["tactic"] = "block=32"
    assert run("plan", "show", written("a.json", json.dumps(edited))).stdout.split()[-2:] == ["block=32", "-"]


def test_timings_make_no_difference():
    words = ["plan", "diff", plan("a.json", 1, blur="block=64"), plan("b.json", 2, blur="block=64")]
    assert "same choices" in run(*words).stdout
    assert report(*words) == {"equal": True, "differences": []}


def test_diff_shows_both_sides():
    words = ["plan", "diff", plan("a.json", blur="block=64", same="x"), plan("b.json", blur="N=2", new="y", same="x")]
    done = run(*words, status=FAILURE)
    sides = [line.split(maxsplit=1) for line in done.stdout.splitlines() if line.startswith(" ")]
    assert sides == [["a.json:", "block=64"], ["b.json:", "N=2"], ["a.json:", "no entry"], ["b.json:", "y"]]
    assert "2 choice points" in done.stderr
    result = report(*words, status=FAILURE)
    assert not result["equal"]
    assert [one["first"] and one["first"]["tactic"] for one in result["differences"]] == ["block=64", None]


def test_diff_shows_a_changed_source():
    text = run("plan", "diff", plan("a.json", blur="x"), plan("b.json", source="def", blur="x"), status=FAILURE).stdout
    assert "source abc" in text
    assert "source def" in text


@pytest.mark.parametrize(("bad", "cause"), [("absent.json", "does not exist"), ("cut.json", "truncated"), (".", "dir")])
def test_a_file_that_cannot_be_read(bad, cause):
    good = plan("a.json", blur="x")
    written("cut.json", '{"format": ')
    for words in (["show", bad], ["diff", good, bad], ["merge", good, bad, "-o", "out.json"]):
        assert cause in error_of(FAILURE, "plan", *words)


def test_merge():
    result = report("plan", "merge", plan("a.json", blur="x", same="s"), plan("b.json", new="y", same="s"), "-o", "c")
    assert result == {"written": ["c"], "choices": 3}
    run("plan", "merge", plan("d.json", more="z"), "-o", "c")
    assert names_in("c") == ["blur", "more", "new", "same"]


def test_conflicts_need_a_rule():
    words = ["plan", "merge", plan("a.json", blur="block=64"), plan("b.json", blur="block=128"), "-o"]
    message = error_of(FAILURE, *words, "out.json")
    assert all(part in message for part in ("block=64", "block=128", "--keep"))
    run(*words, "out.json", "--keep", "first")
    assert tactics_in("out.json") == {"blur": "block=64"}
    run(*words, "a.json", "--keep", "last")
    assert tactics_in("a.json") == {"blur": "block=128"}


def test_merge_replaces_no_other_kind_of_file():
    words = ["plan", "merge", plan("a.json", blur="x"), plan("b.json"), "-o", written("notes.txt", "Buy milk.")]
    assert "not JSON" in error_of(FAILURE, *words)
    os.mkfifo("pipe")
    assert "not a regular file" in error_of(FAILURE, *words[:-1], "pipe")


def test_the_longest_name_that_a_file_can_have():
    run("plan", "merge", plan("a.json", blur="x"), plan("b.json"), "-o", "p" * 255)
    assert names_in("p" * 255) == ["blur"]


def test_a_plan_past_the_limit(tmp_path_factory):
    huge = plan(tmp_path_factory.mktemp("apart") / "huge.json")  # Where error_of does not read it.
    os.truncate(huge, 2**32)
    assert "256 MiB" in error_of(FAILURE, "plan", "show", huge)


def test_the_plan_of_the_environment_can_be_made():
    words = ["plan", "merge", plan("a.json", blur="x"), plan("b.json"), "-o", "plan.json"]
    assert "a file of its own" in error_of(WRONG_CALL, *words, "--plan", "plan.json")
    assert "does not exist" in error_of(FAILURE, *words, "--plan", "absent.json", "--plan-mode", "replay")
    run(*words, env={"HEDDLE_PLAN": "plan.json", "HEDDLE_PLAN_MODE": "replay"})


@pytest.mark.parametrize(
    "words", ["", "show", "show a b", "diff a", "diff a b c", "merge a b", "merge a -o b --keep c"]
)
def test_wrong_calls(words):
    error_of(WRONG_CALL, "plan", *words.split())


def test_a_plan_sends_no_control_characters():
    odd = "a\x1b[2J\r\x07\x7f\x9b"
    first, second = plan("a.json", source=odd, **{odd: odd + "\n"}), plan("b.json", **{odd: "x"})
    for words, status in [
        (["plan", "show", first], 0),
        (["plan", "show", first, "--json"], 0),
        (["plan", "diff", first, second], FAILURE),
        (["plan", "diff", first, second, "--json"], FAILURE),
        (["plan", "merge", first, second, "-o", "c.json"], FAILURE),
        (["dot", 10, "--device", "cpu", "--plan", first, "--plan-mode", "replay"], FAILURE),
    ]:
        done = run(*words, status=status)
        shown = done.stdout + done.stderr
        assert "[2J" in shown
        assert {letter for letter in shown if unicodedata.category(letter) == "Cc"} == {"\n"}
    assert len(run("plan", "show", first).stdout.splitlines()) == 2
