"""Requests at the limits."""

import random

from tests.instances.helpers import INSTANCES, begin, board, inbox, status
from tests.support.graphs import Graph


def test_a_countersign_of_500_runs(site):
    people = board(site, 500)
    graph = Graph().approval("A", "role:board", approvalMode="countersign").approval("B", "bob").line()
    request = begin(site, graph)
    site.settle()
    for user in people:
        [task] = inbox(site, user)
        assert site.by(user).post(f"/v1/tasks/{task['id']}/approve", {}).status == 200
    assert (len(site.history(request, "task.approved")), site.open_tasks(request)) == (500, ["B:bob"])


def test_1000_tasks_with_the_longest_ids_and_texts_can_be_urged_and_cancelled(site):
    """Random text, so that compression does not help."""
    draw = random.Random(0)

    def text(length, letters=range(0x4E00, 0x9FA0)):
        return "".join(map(chr, draw.choices(letters, k=length)))

    people = [text(128, range(97, 123)) for _ in range(1000)]
    graph = Graph().parallel("F", "J").edge("start", "F").edge("J", "end")
    for role, members in {"r": people[:500], "s": people[500:]}.items():
        site.hire([{"id": user, "name": "N", "roles": [role]} for user in members], [])
        node = text(128)
        graph.approval(node, f"role:{role}", approvalMode="countersign", title=text(200)).chain("F", node, "J")
    site.publish(graph)
    request = site.start(title=text(256))
    site.settle()
    assert len(site.open_tasks(request)) == 1000
    assert site.post(f"{INSTANCES}/{request}/urge", {"comment": text(4096)}).data
    assert site.post(f"{INSTANCES}/{request}/cancel", {"reason": text(4096)}).data
    site.settle()
    assert (status(site, request), inbox(site, people[0]), inbox(site, people[-1])) == ("cancelled", [], [])
