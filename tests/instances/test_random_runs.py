"""Every action, mixed at random on random graphs that publish, with the invariants checked after each.

`RANDOM_RUNS=2000 pytest tests/requests/test_random_runs.py` draws more. A test's id is the seed that repeats it.
"""

import os
from collections import Counter
from random import Random

import pytest

from signoff_core.checks import check_specification
from signoff_core.engine import handover, material
from signoff_core.engine.history import replay
from signoff_core.engine.people.gate import Gate
from signoff_core.model import exact
from signoff_core.services.common.runner import repeatable
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances.transaction import InstanceTransaction
from signoff_core.store.session import Session
from tests.checks.random_graphs import draw
from tests.checks.sketch import sketch
from tests.instances.helpers import INSTANCES, inbox, pack_every_visit, stored
from tests.support.authority import ineligible_votes, outdated_approvals
from tests.support.graphs import one_step

PEOPLE = ["ann", "bob", "cat", "fay", "fred", "stu"]
MOVES = 45
ELIGIBLE = {"user:ann,bob,cat": {"ann", "bob", "cat"}, "dept-tree:hq": {"fay", "fred", "stu", "mia"}}
OPTIONS = [
    [{"approvalMode": mode} for mode in ("any", "countersign", "sequential")]
    + [{"approvalMode": "countersign", "minApprovals": 2}, {"approvalMode": "countersign", "approveRatio": 50}],
    [{"selfApproval": policy} for policy in ("allow", "leader", "skip")],
    [{"eligible": [rule]} for rule in ELIGIBLE],
    [{"repeatApprover": policy} for policy in ("skip", "skip-adjacent")],
    [{"timeoutMinutes": 7, "timeoutAction": action} for action in ("remind", "approve", "reject")]
    + [{"timeoutMinutes": 7, "timeoutAction": "escalate", "escalateTo": "user:cat,fay"}],
]


def specification(random):
    while True:
        draft, report = draw(random.getrandbits(32))
        approvals = [name for name in draft.data if name[0] == "A"]
        for name in approvals:
            rule = random.choice(["user:ann,bob", "user:stu,cat,ann", "role:finance"])
            draft.data[name] = {"assigneeRule": rule, "fieldPermissions": {"amount": "write"}} | draft.data[name]
            for options in OPTIONS:
                draft.data[name] |= random.choice(options) if random.random() < 0.5 else {}
        settings = {"material_fields": ["amount"]} if random.random() < 0.4 else {}
        if len(approvals) > 1 and random.random() < 0.3:
            settings["separation"] = {"distinct": [random.sample(approvals, 2)]}
        drawn = sketch(draft.text(), **draft.data) | {"settings": settings}
        if approvals and not report.problems and not check_specification(drawn).problems:
            return drawn


class Play:
    def __init__(self, site, seed):
        self.site, self.random, self.session = site, Random(seed), Session(site.runtime, site.namespace)
        site.post("/v1/queues", {"name": "jobs"})
        site.publish(one_step("ann,bob"), name="child")
        for user in self.random.sample(PEOPLE, 2):
            deputy = self.random.choice([other for other in PEOPLE if other != user])
            assert site.by(user).post("/v1/delegations", {"deputy": deputy, "ends_at": "2100-01-01T00:00:00Z"}).data
        drawn = specification(self.random)
        site.publish(drawn)
        self.material = drawn["settings"].get("material_fields")
        self.nodes = drawn["body"]["graph"]["nodes"]
        self.eligible = {n["id"]: ELIGIBLE[n["data"]["eligible"][0]] for n in self.nodes if "eligible" in n["data"]}
        self.request, self.approved, self.leased = site.start(self.data(0.95)), [], []

    def data(self, share):
        def value(node):
            names_people = "field:" in str(node["data"])
            return self.random.sample(PEOPLE, self.random.randint(0, 3)) if names_people else self.random.randint(0, 2)

        return {node["id"]: value(node) for node in self.nodes if self.random.random() < share}

    def some(self):
        return self.random.sample(PEOPLE, self.random.randint(1, 2))

    def reason(self):
        return self.random.choice([{}, {"reason": "On holiday"}])

    def send(self, user, path, body, allowed=(200, 400, 403, 409)):
        before = stored(self.site, self.request).state
        answer = self.site.by(user).post(path, body)
        assert answer.status in allowed, (path, body, answer.content)
        assert answer.status == 200 or stored(self.site, self.request).state == before
        return answer

    def act(self, task):
        random, path = self.random, f"/v1/tasks/{task['id']}"
        detail = self.site.by(task["assignee"]).get(path).data
        if not detail["actions"]:
            return
        action = random.choice(detail["actions"] + ["approve"] * 4 * ("approve" in detail["actions"]))
        edit = (
            {"data": {"amount": random.randint(0, 1)}} if detail["field_permissions"] and random.random() < 0.4 else {}
        )
        body = {
            "approve": edit,
            "reject": edit,
            "transfer": {"user": random.choice(PEOPLE)},
            "delegate": {"user": random.choice(PEOPLE)},
            "copy": {"users": self.some()},
            "add-signers": {"users": self.some(), "position": random.choice(["before", "after", "alongside"])},
            "remove-signers": {"users": detail["removable_signers"][:1]},
            "return": {"target": random.choice(detail["return_targets"] or [""])},
            "resubmit": {"data": self.data(0.5)},
        }.get(action, {})
        # What a task offers must work, unless it names somebody who may not have it.
        names_people = action in ("transfer", "delegate", "add-signers")
        self.send(task["assignee"], f"{path}/{action}", body, (200, 400, 403) if names_people else (200,))
        self.approved += [task] * (action == "approve")

    def recall(self):
        task = self.random.choice(self.approved[-3:])
        offered = self.site.by(task["assignee"]).get(f"/v1/tasks/{task['id']}").data["actions"]
        self.send(task["assignee"], f"/v1/tasks/{task['id']}/recall", {}, (200,) if "recall" in offered else (403, 409))

    def hand_over(self, task):
        @repeatable
        def work(_):
            change = InstanceTransaction.load_if_exists(self.session, task["id"][:32])
            handover.hand_over(change.run, task["assignee"], self.random.choice([*PEOPLE, None]), None)
            change.save()

        self.session.reset()
        work(self.session)

    def work(self):
        if self.leased and self.random.random() < 0.7:
            work, name = self.leased.pop(), self.random.choice(["complete", "complete", "fail"])
            self.send(None, f"/v1/work/{work['id']}/{name}", {"lease_token": work["lease_token"]}, (200, 409))
        elif work := self.site.post("/v1/queues/jobs/lease").data["work"]:
            self.leased.append(work)

    def move(self, requests):
        random, site = self.random, self.site
        moves = [(1, lambda: site.pass_minutes(random.choice([2, 8])))]
        for request in requests:
            path = f"{INSTANCES}/{request['id']}"
            moves += [(0.1, lambda path=path: self.send("stu", f"{path}/{random.choice(['withdraw', 'urge'])}", {}))]
            for task in request["tasks"]:
                reassign = f"/v1/tasks/{task['id']}/reassign", {"user": random.choice(PEOPLE)} | self.reason()
                moves += [(5 if task["state"] == "open" else 1, lambda task=task: self.act(task))]
                moves += [(0.3, lambda r=reassign: self.send(None, *r)), (0.3, lambda t=task: self.hand_over(t))]
            for incident in request["incidents"]:
                for name, body in (
                    ("retry", {"data": self.data(1)}),
                    ("assign", {"users": self.some()} | self.reason()),
                ):
                    moves += [(2, lambda p=f"/v1/incidents/{incident['id']}/{name}", b=body: self.send(None, p, b))]
        moves += [(3, self.recall)] * bool(self.approved)
        moves += [(4, self.work)] * any(token.work for token in stored(site, self.request).state.tokens)
        weights, choices = zip(*moves, strict=True)
        random.choices(choices, weights)[0]()
        site.settle()

    def check(self, requests):
        running = {request["id"] for request in requests if request["status"] == "running"}
        for request in requests:
            self.check_request(request["id"], running)
        tasks = [task for request in requests for task in request["tasks"] if task["state"] == "open"]
        rows = [row for user in [*PEOPLE, "mia"] for row in inbox(self.site, user)]
        assert sorted((t["id"], t["assignee"]) for t in rows) == sorted((t["id"], t["assignee"]) for t in tasks)
        incidents = [incident["id"] for request in requests for incident in request["incidents"]]
        assert sorted(incidents) == sorted(incident["id"] for incident in self.site.items("/v1/incidents"))

    def check_request(self, request_id, running):
        self.session.reset()
        request = instances.load(self.session, request_id)
        state, open_at = request.state, {task.visit for task in request.state.tasks.values() if task.open}
        resting = [token for token in state.tokens if not token.parked]
        assert bool(resting) == state.running
        assert state.running or not state.tasks
        for token in resting:
            at_timer = token.due and state.visit(token.visit).node[0] == "T"
            assert token.visit in open_at or at_timer or token.child in running or token.work or token.incident
        if state.running and state.header.lineage:
            assert request_id in [token.child for token in stored(self.site, self.request).state.tokens]
        for visit in state.visits:
            holders = [task.assignee for task in state.tasks_at(visit.id) if task.kind != "loan"]
            assert (
                max(Counter([*holders, *visit.signers, *(vote.user for vote in visit.votes)]).values(), default=1) == 1
            )
        entries, submitted = (
            list(instances.entries(self.session, request_id)),
            instances.load_input(self.session, request_id),
        )
        replayed = replay(entries, submitted)
        assert (exact.dumps(replayed.state), replayed.data) == (exact.dumps(state), request.data)
        if not state.header.lineage:
            assert not ineligible_votes(entries, self.eligible), "a vote from someone ineligible"
            assert not outdated_approvals(entries, submitted, self.material), "an approval of an old value"


def run(site, seed):
    play = Play(site, seed)
    site.settle()
    for _ in range(MOVES):
        requests = site.items(INSTANCES)
        play.check(requests)
        running = [request for request in requests if request["status"] == "running"]
        if running:
            play.move(running)
        else:
            play.request, play.approved, play.leased = site.start(play.data(0.95)), [], []
            site.settle()


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_RUNS", "25"))))
def test_no_mix_of_actions_strands_a_request_passes_the_gate_or_parts_state_from_inbox_or_history(
    site, seed, monkeypatch
):
    if seed % 2:
        pack_every_visit(monkeypatch)
    run(site, seed)


@pytest.mark.parametrize(
    ("owner", "name", "without", "caught"),
    [
        (Gate, "eligibility_objection", lambda *_: None, "someone ineligible"),
        (material, "impact", lambda *_: material.NO_IMPACT, "an old value"),
    ],
)
def test_removing_a_control_is_caught(site, monkeypatch, owner, name, without, caught):
    monkeypatch.setattr(owner, name, without)

    def run_seeds():
        for seed in range(25):
            run(site.neighbour(f"seed{seed}").hire(), seed)

    with pytest.raises(AssertionError, match=caught):
        run_seeds()
