"""Every request has a number, and a sequence has no gap or repeat."""

import random
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime

import pytest

from signoff_core.adapters.embedded.table import SqliteTable
from signoff_core.model.times import to_datetime, to_ms
from signoff_core.ports.table import StoreFault
from tests.jobs.driving import Killed
from tests.search.finding import found
from tests.support.graphs import Graph, one_step
from tests.support.site import Site


def number_of(site, definition="flow", **data):
    return site.instance(site.start(data, definition))["number"]


def test_without_a_format_the_number_is_a_short_code_that_search_finds(site):
    site.publish(one_step())
    request = site.start()
    number = site.instance(request)["number"]
    assert re.fullmatch(r"[0-9A-HJKMNP-TV-Z]{4}-[0-9A-HJKMNP-TV-Z]{4}", number)
    assert found(site, q=f" {number.lower()} ") == [request]
    assert [task["number"] for task in site.by("ann").items("/v1/tasks")] == [number]


def test_two_ids_with_one_short_code_still_get_different_numbers(site, monkeypatch):
    site.publish(one_step())
    receipt_ids, ids = iter(("1" * 10 + "a" * 54, "2" * 10 + "a" * 54)), iter(["3" * 22 + "a" * 10])
    monkeypatch.setattr("signoff_core.services.common.runner.Operation._receipt_id", lambda *_: next(receipt_ids))
    monkeypatch.setattr("signoff_core.services.instances.receipts.ordered_id", lambda now: next(ids))
    assert number_of(site) != number_of(site)


def test_formats_with_the_same_text_share_a_counter_that_starts_again_each_year_in_their_zone(site):
    for name, width in (("flow", 5), ("other", 2)):
        site.publish(
            one_step(), name, settings={"number_format": f"PR-{{year}}-{{seq:{width}}}", "timezone": "Asia/Shanghai"}
        )
    year = to_datetime(site.clock()).year + 1
    site.clock.advance(to_ms(datetime(year, 12, 31, 15, 59, tzinfo=UTC)) - site.clock())
    assert [number_of(site), number_of(site, "other")] == [f"PR-{year}-00001", f"PR-{year}-02"]
    site.clock.advance(120_000)
    assert number_of(site) == f"PR-{year + 1}-00001"


def test_formats_that_could_spell_one_number_never_do(site):
    site.publish(one_step(), settings={"number_format": "A{seq}"})
    site.publish(one_step(), "other", settings={"number_format": "a1{seq}"})
    numbers = [number_of(site, "other"), *(number_of(site) for _ in range(11))]
    assert len({number.upper() for number in numbers}) == 12


def test_a_refused_start_and_a_preview_use_no_number_and_a_child_gets_its_own(site):
    settings = {"number_format": "N{seq}"}
    site.publish(one_step(), "child", settings=settings)
    graph = Graph().node("call", "subprocess", definitionId="child").line()
    site.publish(graph, schema={"type": "object", "required": ["a"]}, settings=settings)
    assert site.by("stu").post("/v1/instances", {"definition": "flow", "input": {}}).status == 400
    assert site.post("/v1/workflow-definitions/flow/preview", {"input": {"a": 1}}).data
    assert number_of(site, a=1) == "N1"
    site.settle()
    assert sorted(each["number"] for each in site.items("/v1/instances")) == ["N1", "N2"]


@pytest.mark.parametrize("text", ["PR", "{seq}{seq}", "{Year}-{seq}", "{seq:0}", "{seq} ", "{-{seq}", "a\n{seq}"])
def test_a_format_that_makes_no_sense_is_refused(site, text):
    specification = one_step().specification(settings={"number_format": text})
    (problem,) = site.post("/v1/validate", {"specification": specification}).data["problems"]
    assert "number" in problem["message"]


class Crashing(SqliteTable):
    """A third of the commits fail: before they land, after it, or by taking the process with them."""

    draw = None

    def transact(self, writes):
        fault = self.draw and self.draw.choice(["lost", "landed", "killed", *[None] * 6])
        if fault != "lost":
            super().transact(writes)
        if fault:
            raise Killed if fault == "killed" else StoreFault("simulated")


def test_fifty_concurrent_starts_with_crashes_and_retries_get_fifty_consecutive_numbers(tmp_path):
    site = Site.open(tmp_path, table=(table := Crashing(tmp_path / "crashing.db"))).hire()
    site.publish(one_step(), settings={"number_format": "PR-{seq:3}"})
    table.draw = random.Random(1)

    def start(key):
        while True:
            with suppress(Killed):
                answer = site.by("stu").post("/v1/instances", {"definition": "flow", "input": {}}, key=key)
                if answer.status != 503:
                    return answer.data["instance"]["number"]

    with ThreadPoolExecutor(50) as pool:
        numbers = sorted(pool.map(start, [f"start-{number}" for number in range(50)]))
    assert numbers == [f"PR-{number:03}" for number in range(1, 51)]
    assert sorted(each["number"] for each in site.items("/v1/instances")) == numbers
