import csv
import io
import random
import statistics
from datetime import date

import pytest

from signoff_core.engine.tally import Times
from signoff_core.model.times import MINUTE
from signoff_core.ports.table import Contention, StoreFault
from signoff_core.services.insight import rollup, waiting
from signoff_core.store.session import Session
from tests.cli.running import command_line
from tests.migration.moves import line
from tests.support.graphs import Graph, forked, one_step


def figures(site, query=""):
    return site.get(f"/v1/insight/flow{query}").data


def steps(found, *fields):
    return {step["node_id"]: tuple(step[field] for field in fields) for step in found["steps"]}


def approved(site, count=1):
    requests = [site.start() for _ in range(count)]
    for request in requests:
        site.approve(request, "ann", "bob")
    return requests


def archive(site):
    job = site.post("/v1/jobs", {"kind": "archive", "retention_days": 0}).data["job"]
    site.settle()
    return site.get(f"/v1/jobs/{job['id']}").data["counts"]


@pytest.fixture
def definition(site):
    return site.publish(line("A:ann", "B:bob"))["definition_id"]


@pytest.fixture
def writes(site, monkeypatch):
    """The partitions of each transaction."""
    seen, transact = [], site.runtime.table.transact

    def recording(batch):
        seen.append({write.key.pk.split("|")[1] for write in batch})
        transact(batch)

    monkeypatch.setattr(site.runtime.table, "transact", recording)
    return seen


def test_time_per_step_waiting_work_and_outcomes(site, definition):
    quick, slow, withdrawn, running = (site.start() for _ in range(4))
    site.pass_minutes(10)
    site.approve(quick, "ann", "bob")
    site.pass_minutes(20)
    site.approve(slow, "ann")
    site.approve(running, "ann")
    assert site.by("stu").post(f"/v1/instances/{withdrawn}/withdraw").data
    site.pass_minutes(6)
    assert site.act(slow, "bob", "reject").data
    found = figures(site)
    assert found["outcomes"] == {
        "running": 1,
        "approved": 1,
        "rejected": 1,
        "cancelled": 1,
        "failed": 0,
        "average_ms": 23 * MINUTE,
        "longest_ms": 36 * MINUTE,
        "median_ms": 23 * MINUTE,
        "p90_ms": 2_004_000,
    }
    assert steps(found, "visits", "approved", "rejected", "average_ms", "longest_ms") == {
        "start": (4, 0, 0, 0, 0),
        "A": (4, 3, 0, 70 * MINUTE // 3, 30 * MINUTE),
        "B": (2, 1, 1, 3 * MINUTE, 6 * MINUTE),
        "end": (1, 0, 0, 0, 0),
    }
    queues = steps(found, "waiting", "open_tasks", "longest_wait_ms")
    assert (queues["A"], queues["B"]) == ((0, 0, None), (1, 1, 6 * MINUTE))
    site.pass_minutes(1)
    assert figures(site)["outcomes"] == found["outcomes"]


def test_a_return_counts_at_the_step_that_made_it_and_cuts_the_other_branch_short(site):
    site.publish(forked())
    request = site.start()
    site.approve(request, "sam")
    site.pass_minutes(8)
    assert site.act(request, "ann", "return", target="S").data
    site.approve(request, "sam", "ann", "bob", "cat")
    found = steps(figures(site), "visits", "returned", "longest_ms")
    assert (found["S"], found["A"], found["B"]) == ((2, 0, 0), (2, 1, 8 * MINUTE), (2, 0, 0))


def test_a_migrated_request_counts_each_visit_under_the_version_on_which_it_ended(site, definition):
    request = site.start()
    site.approve(request, "ann")
    site.publish(line("X:bob"), version="v2")
    site.pass_minutes(3)
    assert site.post(f"/v1/instances/{request}/migrate", {"version": "v2", "node_map": {"B": "X"}}).data
    site.approve(request, "bob")
    old, new = (steps(figures(site, f"?version={name}"), "visits", "average_ms") for name in ("v1", "v2"))
    assert (old["A"], old["B"], new["X"]) == ((1, 0), (0, None), (1, 3 * MINUTE))
    assert [(each["version"], each["outcomes"]["approved"]) for each in figures(site)["versions"]] == [
        ("v1", 0),
        ("v2", 1),
    ]


def test_no_command_writes_figures_the_sweep_does_once_and_then_only_reads(site, definition, writes):
    approved(site, 3)
    assert not any("insight" in partitions for partitions in writes)
    site.pass_minutes(1)
    assert sum("insight" in partitions for partitions in writes) == 1
    writes.clear()
    site.pass_minutes(1)
    assert (figures(site)["outcomes"]["approved"], writes) == (3, [])


def test_a_request_that_ends_in_the_same_moment_as_a_counted_one_is_not_missed(site, definition):
    for count in range(1, 6):
        approved(site)
        site.settle()
        assert figures(site)["outcomes"]["approved"] == count


def test_a_roll_up_that_is_repeated_after_a_lost_answer_counts_once(site, definition, monkeypatch):
    approved(site, 2)
    site.clock.advance(MINUTE)
    transact, faults = site.runtime.table.transact, [StoreFault()]

    def unanswered(batch):
        transact(batch)
        if faults:
            raise faults.pop()

    monkeypatch.setattr(site.runtime.table, "transact", unanswered)
    assert (figures(site)["outcomes"]["approved"], faults) == (2, [])


def test_of_two_racing_roll_ups_only_one_lands(site, definition):
    approved(site)
    site.clock.advance(MINUTE)
    first, second = (Session(site.runtime, site.namespace) for _ in range(2))
    for session in (first, second):
        rollup._roll.__wrapped__(session, definition)
    first.commit()
    with pytest.raises(Contention):
        second.commit()
    assert figures(site)["outcomes"]["approved"] == 1


@pytest.mark.parametrize("minutes", [0, 5], ids=["before the roll-up", "after it"])
def test_an_archived_and_restored_request_is_counted_once(site, definition, minutes):
    request, _ = approved(site, 2)
    site.pass_minutes(minutes)
    expected = figures(site)["outcomes"]
    assert (archive(site), figures(site)["outcomes"]) == ({"archived": 2}, expected)
    assert site.post(f"/v1/instances/{request}/restore", {"retain_until": "2000-01-01T00:00:00Z"}).data
    assert figures(site)["outcomes"] == expected
    assert archive(site) == {"archived": 1}
    site.pass_minutes(5)
    assert figures(site)["outcomes"] == expected


def test_figures_that_are_cut_say_so_and_a_backlog_is_caught_up(site, definition, monkeypatch):
    monkeypatch.setattr(rollup, "BATCH_REQUESTS", 1)
    monkeypatch.setattr(waiting, "SECONDS_PER_CALL", -1)
    approved(site, 10)
    for _ in range(3):
        site.start()
    site.clock.advance(MINUTE)
    found = [figures(site) for _ in range(2)]
    assert [(each["outcomes"]["approved"], each["catching_up"]) for each in found] == [(8, True), (10, False)]
    assert [(each["outcomes"]["running"], each["waiting_cut"]) for each in found] == [(1, True), (2, True)]
    assert b"Some running requests" in site.get("/v1/insight/flow/csv").content
    assert (figures(site)["outcomes"]["running"], figures(site)["outcomes"]["running"]) == (3, 1)


def test_all_waiting_work_is_counted(site):
    site.publish(one_step())
    for _ in range(2001):
        site.start()
    found = figures(site)
    assert (steps(found, "waiting")["A"], found["waiting_cut"]) == ((2001,), False)


def test_a_slow_step_of_a_running_request_counts_and_keeps_its_title_once_dropped(site):
    site.publish(Graph().approval("A", "ann", title="Legal review").approval("B", "bob").line())
    request = site.start()
    site.pass_minutes(72 * 60)
    site.approve(request, "ann")
    site.publish(Graph().approval("B", "bob").line(), version="v2")
    assert steps(figures(site), "title", "longest_ms", "median_ms")["A"] == ("Legal review", *[72 * 60 * MINUTE] * 2)


def test_the_trend_has_every_week_from_the_first_ending_to_the_last(site):
    site.publish(one_step())
    for minutes in (10, 14 * 24 * 60):
        request = site.start()
        site.pass_minutes(minutes)
        site.approve(request, "ann")
    weeks = figures(site)["weeks"]
    assert [(week["outcomes"]["approved"], week["outcomes"]["median_ms"]) for week in weeks] == [
        (1, 10 * MINUTE),
        (0, None),
        (1, 14 * 24 * 60 * MINUTE),
    ]
    assert {date.fromisoformat(week["week"]).weekday() for week in weeks} == {0}


@pytest.mark.parametrize("count", [1, 2, 50, 5000])
def test_percentiles_are_exact_for_few_times_and_close_for_many(count):
    draw, times = random.Random(count), Times()
    taken = [int(draw.lognormvariate(16, 1.5)) for _ in range(count)]
    for each in taken:
        times.note(0, each)
    ninetieth = statistics.quantiles(taken, n=10, method="inclusive")[-1] if count > 1 else taken[0]
    expected = [statistics.median(taken), ninetieth]
    assert [times.percentile(0.5), times.percentile(0.9)] == pytest.approx(expected, abs=1, rel=0.08 * (count > 128))


def test_only_readers_and_managers_of_the_requests_see_figures(site, definition):
    grants = [{"right": "MANAGE", "subject": "user:mia"}, {"right": "START", "subject": "user:stu"}]
    assert site.put("/v1/workflow-definitions/flow/grants", {"grants": grants}).data
    callers = [site.credential("instances:read"), *map(site.by, ("mia", "stu", "eve")), site.neighbour()]
    for path in ("/v1/insight/flow", f"/v1/insight/{definition}/csv"):
        assert [caller.get(path).status for caller in callers] == [200, 200, 403, 404, 404]
    assert site.get("/v1/insight/flow?version=v9").status == 404


def test_a_definition_that_was_never_published_has_empty_figures(site):
    assert site.post("/v1/workflow-definitions", {"name": "flow"}).data
    assert [figures(site)[field] for field in ("steps", "versions", "graph")] == [[], [], None]


@pytest.mark.parametrize("title", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", " =1", "\uff1d1"])
def test_text_that_a_spreadsheet_could_run_is_marked_as_text(site, title):
    site.publish(line("=A:ann", "B:bob", **{"=A": {"title": title}, "B": {"title": '审批";=1'}}))
    approved(site)
    text = site.get("/v1/insight/flow/csv").content.decode("utf-8-sig")
    rows = {row["node_id"]: row for row in csv.DictReader(io.StringIO(text, newline="")) if row["row"] == "step"}
    assert (rows["'=A"]["title"], rows["B"]["title"], rows["B"]["approved"]) == (f"'{title}", '审批";=1', "1")


def test_the_command_prints_a_table_json_or_csv(site, definition, monkeypatch):
    cli, _ = command_line(site, monkeypatch), approved(site)
    assert "0 running, 1 approved" in cli("insight", "flow").ok
    assert cli("insight", "flow", "--version", "v1", "--json").json["outcomes"]["approved"] == 1
    assert "\ntotal," in cli("insight", "flow", "--csv").ok
