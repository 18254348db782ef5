import re
from decimal import Decimal

import pytest

from tests.support.graphs import Graph, forked

HOSTILE = "[bold]发票[/] :smile: \x1b[2J\x9b31m\u202e\nforged"


@pytest.fixture(autouse=True)
def flow(site):
    site.publish(Graph().approval("a", "ann", fieldPermissions={"note": "write"}).approval("b", "bob").line())


def test_a_request_is_started_found_approved_and_shown(cli):
    request = cli("start", "flow", "--as", "stu", "--title", "Trip", "--input", '{"n": 1}', "--quiet").ok.strip()
    task, *_, title = cli("inbox", "--as", "ann").ok.splitlines()[1].split()
    assert title == "Trip"
    assert re.search(r"b +bob +open", cli("approve", task, "--as", "ann", "--data", '{"note": "seen"}').ok)
    assert cli("inbox", "--as", "ann").ok == "No open tasks.\n"
    assert "approved" in cli("inbox", "--as", "ann", "--done").ok
    assert f"Request {request} is rejected." in cli("reject", request, "--as", "bob", "--comment", "Too dear").ok
    shown = cli("show", request).ok
    for line in (r"Status +rejected", r"note +seen", r"task.rejected +b +bob +Too dear"):
        assert re.search(line, shown)


def test_json_keeps_every_digit(cli, saved):
    number = "12345678901234567890.123456789012345670"
    file = saved(f'{{"n": {number}}}\r\n'.encode("utf-8-sig"))
    request = cli("start", "flow", "--starter", "stu", "--input-file", file, "--json").json["instance"]["id"]
    shown = cli("show", request, "--json").json
    assert (shown["data"], shown["history"][0]["type"]) == ({"n": Decimal(number)}, "instance.started")
    assert number in cli("show", request).ok
    assert [task["instance_id"] for task in cli("inbox", "--as", "ann", "--json").json] == [request]


def test_what_users_wrote_stays_text(site, cli):
    request = site.start({HOSTILE: HOSTILE})
    site.approve(request, "ann", comment=HOSTILE)
    table, document = cli("show", request), cli("show", request, "--json")
    assert table.ok.count(r"[bold]发票[/] :smile: \x1b[2J\x9b31m\u202e\nforged") == 3
    assert document.json["data"] == {HOSTILE: HOSTILE}
    assert not re.search("[\x1b\x9b\u202e]", table.ok + document.ok)


def test_people_are_picked_for_later_steps(site, cli):
    site.publish(Graph().approval("pick", "starter-choice").line(), "picked")
    ran = cli("start", "picked", "--as", "stu", "--assignee", "pick=ann", "--assignee", "pick=bob", "--json")
    assert sorted(task["assignee"] for task in ran.json["instance"]["tasks"]) == ["ann", "bob"]


def test_a_lost_reply_gives_the_task_and_key_that_make_a_repeat_count_once(site, cli, wire):
    request = site.start()
    wire.losing += ["/approve"] * 3
    lost = cli("approve", request, "--as", "ann")
    task, key = re.search(r"id is (\S+)\.\n.*key is (\w+)", lost.err, re.DOTALL).groups()
    assert lost.code == 3
    assert "give the task's id" in cli("approve", request, "--as", "ann", "--idempotency-key", key).err
    assert "done before" in cli("approve", task, "--as", "ann", "--idempotency-key", key).ok
    assert len(site.history(request, "task.approved")) == 1


def test_a_request_with_two_of_my_tasks_is_not_guessed_at(site, cli):
    site.publish(forked(assigneeRules=["user:ann"]), "forked")
    request = site.start(definition="forked")
    site.approve(request, "sam")
    ran = cli("approve", request, "--as", "ann")
    assert (ran.code, "ann has 2 open tasks" in ran.err) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["start", "flow", "--input", "{n: 1}"], 1, "--input: Malformed JSON"),
        (["start", "flow", "--input", "{}", "--input-file", "-"], 2, "either"),
        (["start", "flow", "--assignee", "ann"], 2, "NODE=USER"),
        (["start", "absent"], 1, "absent"),
        (["inbox"], 1, "--as USER"),
        (["inbox", "--as", "nobody"], 1, "unknown user 'nobody'"),
        (["inbox", "--token", ""], 1, "SIGNOFF_TOKEN"),
        (["inbox", "--url", "signoff.test"], 1, "is not an address"),
        (["approve", "absent", "--as", "ann"], 1, "absent"),
        (["approve", "REQUEST", "--as", "stu"], 1, "stu has no open task"),
        (["approve", "REQUEST", "--as", "ann", "--data", '{"n": 2}'], 1, "'n'"),
        (["show", ""], 1, "cannot be an id"),
    ],
)
def test_a_mistake_gets_a_message_and_changes_nothing(site, cli, arguments, code, cause):
    request = site.start({"n": 1})
    before = site.items("/v1/instances")
    ran = cli(*(request if each == "REQUEST" else each for each in arguments))
    assert (ran.code, ran.out) == (code, "")
    assert cause in ran.err
    assert site.items("/v1/instances") == before
