import json
import subprocess
import sys

import pytest

from tests.cli.running import run
from tests.support.graphs import Graph

SOUND = Graph().approval("a", "ann", title="审批").line()


def with_gap():
    graph = Graph().node("size", "exclusive", title="Large?").node("other", "end").edge("start", "size")
    return graph.edge("size", "end", condition="n < 5000", order=1).edge("size", "other", condition="n > 5000", order=2)


@pytest.mark.parametrize("document", [SOUND.specification(), SOUND.drawing(), {"cells": SOUND.edges + SOUND.nodes}])
def test_a_specification_and_both_forms_of_graph_are_checked(saved, document):
    assert run("check", saved(document)).ok == "0 problems, 0 warnings.\n"
    assert run("check", "-", "--json", stdin=json.dumps(document)).json["analysis"]["max_concurrency"] == 1


def test_a_file_as_windows_saves_it_reads_the_same(saved):
    text = json.dumps(with_gap().drawing(), indent=2)
    windows = saved(text.replace("\n", "\r\n").encode("utf-8-sig"), "windows.json")
    assert run("check", windows) == run("check", saved(text.encode()))


def test_a_gap_is_shown_with_its_node_and_a_sample(saved):
    file = saved(with_gap().drawing())
    ran = run("check", file)
    assert ran.code == run("check", file, "--json").code == 1
    assert "Problem at node size (Large?)" in ran.out
    assert 'Sample input: {"n":5000}' in ran.out
    assert run("check", file, "--json").json["problems"][0]["sample"] == {"n": 5000}


@pytest.mark.parametrize("source", ["form", "collection"])
def test_a_gap_that_an_unseen_form_may_close_is_a_warning(saved, source):
    ran = run("check", saved(with_gap().specification(input_type={"kind": "OBJECT", source: "orders"})), "--json")
    assert (ran.code, [warning["code"] for warning in ran.json["warnings"]]) == (0, ["CONDITION_GAP"])


def test_a_deadlock_is_shown_with_the_path_to_it(saved):
    graph = Graph().node("pick", "exclusive").approval("a", "ann").approval("b", "bob").parallel("join")
    graph.chain("start", "pick", "b", "join", "end").edge("pick", "a", condition="n > 1", order=1).edge("a", "join")
    ran = run("check", saved(graph.drawing()))
    assert ran.code == 1
    assert "Problem at node join" in ran.out
    assert "Path: start -> pick -> " in ran.out


def test_what_needs_the_service_is_named_as_unchecked(saved):
    graph = Graph().node("work", "task", queue="books").node("call", "subprocess", definitionId="child").line()
    assert (
        "Not checked until it is published: queue books, definition child." in run("check", saved(graph.drawing())).ok
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{\n"nodes": [,]}', "line 2"),
        (b"", "Malformed JSON"),
        (b"[]", "is a JSON object"),
        (b'{"nodes": [], "nodes": []}', "Duplicate field"),
        (b'{"users": []}', "unknown field `users`"),
        ("{}".encode("utf-16"), "Save it as JSON in UTF-8"),
        (b" " * 5_000_000, "limit of 4 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_a_problem_that_names_the_cause(saved, content, cause):
    ran = run("check", saved(content), "--json")
    assert ran.code == 1
    assert cause in ran.err
    assert cause in ran.json["problems"][0]["message"]


def test_a_missing_file_is_named(tmp_path):
    assert run("check", tmp_path / "absent") == (1, "", f"Error: {tmp_path / 'absent'}: No such file or directory\n")


def test_starting_up_imports_nothing_heavy():
    program = "import sys, signoff.cli.main; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert not {"boto3", "cryptography", "httpx", "jsonschema", "lark", "rich", "uvicorn"} & set(loaded)
