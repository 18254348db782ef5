"""`signoff convert` and its questions."""

import json

import pytest

from signoff.cli import converting
from tests.cli.running import run
from tests.convert.models import bpmn, chain, task


@pytest.fixture
def model(tmp_path):
    steps = task("ann", 'name="Check"') + task("bob", 'name="Sign"')
    (path := tmp_path / "claim.bpmn").write_text(bpmn(steps, chain("start", "ann", "bob", "end")))
    return path


def rules(ran):
    return [node["data"].get("assigneeRule") for node in ran.json["body"]["graph"]["nodes"]][2:]


def test_open_questions_are_listed_and_no_specification_is_printed(model):
    ran = run("convert", model)
    assert (ran.code, ran.out) == (1, "")
    assert "Question assignee:ann, about Check: The task names nobody" in ran.err
    assert "needs 2 more answers" in ran.err
    assert [each["title"] for each in run("convert", model, "--json").json["questions"]] == ["Check", "Sign"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_supplies_the_answers(model, tmp_path, encoding):
    answers = tmp_path / "answers.json"
    answers.write_text(json.dumps({"assignee:ann": "role:audit", "assignee:bob": "starter-leader"}), encoding)
    assert rules(run("convert", model, "--answers", answers)) == ["role:audit", "starter-leader"]


@pytest.mark.parametrize(
    ("text", "cause"), [("{", "not valid JSON"), ("[]", "maps each"), ('{"assignee:ann": "ann"}', "an assignee rule")]
)
def test_a_bad_answers_file_is_refused_with_the_cause(model, tmp_path, text, cause):
    (answers := tmp_path / "answers.json").write_text(text)
    ran = run("convert", model, "--answers", answers)
    assert (bool(ran.code), ran.out, cause in ran.err) == (True, "", True)


def test_a_terminal_asks_again_after_a_mistake_and_shows_the_answers_for_next_time(model, monkeypatch):
    monkeypatch.setattr(converting, "is_interactive", lambda: True)
    ran = run("convert", model, stdin="nonsense\nuser:cat\n1\n")
    assert ran.code == 0
    assert '{"assignee:ann":"user:cat","assignee:bob":"starter-leader"}' in ran.err
    assert run("convert", model, stdin="user:cat\n").code == 1
