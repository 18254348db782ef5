"""Races that must come out the same on every runtime."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from tests.support.graphs import Graph


def at_once(call, arguments):
    gate = threading.Barrier(len(arguments))

    def when_all_are_ready(argument):
        gate.wait()
        return call(argument)

    with ThreadPoolExecutor(len(arguments)) as pool:
        return list(pool.map(when_all_are_ready, arguments))


def race_countersigners(site, count):
    site.hire([{"id": f"signer{n}", "name": f"Signer {n}", "roles": ["board"]} for n in range(count)], [])
    site.publish(Graph().approval("board", "role:board", approvalMode="countersign").approval("next", "ann").line())
    request = site.start()
    tasks = site.instance(request)["tasks"]

    answers = at_once(lambda task: site.by(task["assignee"]).post(f"/v1/tasks/{task['id']}/approve", {}), tasks)

    assert [answer.status for answer in answers] == [200] * count
    assert len(site.history(request, "task.approved")) == count
    assert site.open_tasks(request) == ["next:ann"]
    assert len(site.by("ann").items("/v1/tasks")) == 1
    assert sum(answer.data["instance"]["tasks"][0]["node_id"] == "next" for answer in answers) == 1


def race_publishers(site, count):
    """Half of them send one content and half another, all under the same version name."""
    assert site.post("/v1/workflow-definitions", {"name": "raced"}).status == 201
    audited = len(site.items("/v1/audit"))
    specifications = [Graph().approval("A", user).line().specification() for user in ("ann", "bob")] * (count // 2)

    def publish(specification):
        body = {"version": "v1", "reason": "race", "specification": specification}
        return site.post("/v1/workflow-definitions/raced/versions", body).status

    assert Counter(at_once(publish, specifications)) == {201: 1, 200: count // 2 - 1, 409: count // 2}
    assert len(site.items("/v1/workflow-definitions/raced/versions")) == 1
    assert len(site.items("/v1/audit")) == audited + 1
