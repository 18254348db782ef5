"""The commands that people, managers and workers send."""

from signoff_core.services.instances.ids import part_id
from tests.simulation.clients import Command
from tests.simulation.plans import PEOPLE

_MOST_RUNNING = 2
_VOTER_ACTIONS = ["approve"] * 7 + ["reject", "claim", "transfer", "delegate", "return", "copy", *["add-signers"] * 2]


class Cast:
    def __init__(self, world, plan, jobs):
        self.world, self.plan, self.random, self.jobs = world, plan, world.random, jobs
        self._made = 0

    def anything(self):
        """A command that makes sense now. By the time that it arrives, it may not."""
        random, running = self.random, self.world.ledger.running()
        if self.jobs and random.random() < 0.12:
            return self._job()
        if not running or (len(running) < _MOST_RUNNING and random.random() < 0.12):
            return self._start()
        state = random.choice(running)
        options = [(1, self._on_request), (0.4, lambda _: self._start())]
        options += [(8, self._on_task), (0.5, self._reassign), (0.5, self._batch)] * bool(state.tasks)
        options += [(1.5, self._recall)] * any(vote.task for vote in self._recent_votes(state))
        options += [(6, self._on_incident)] * any(token.incident for token in state.tokens)
        options += [(8, self._on_work)] * any(token.work for token in state.tokens)
        weights, makers = zip(*options, strict=True)
        return random.choices(makers, weights)[0](state)

    def command(self, name, path, text_field, *, by=None, instance_id=None, **body):
        self._made += 1
        key = f"command-{self._made}."
        return Command(name, by, path, body | ({text_field: key} if text_field else {}), key, instance_id)

    def act(self, task_id, user, action, /, **body):
        path = f"/v1/tasks/{task_id}/{action}"
        return self.command(action, path, "comment", by=user, instance_id=task_id[:32], **body)

    def lease(self):
        return self.command("lease", "/v1/queues/jobs/lease", None)

    def report(self, state, token, action):
        path = f"/v1/work/{part_id(state.header.id, token.visit)}/{action}"
        text_field = {"complete": "output", "fail": "message", "extend": None}[action]
        return self.command(action, path, text_field, instance_id=state.header.id, lease_token=token.work.lease)

    def resolve(self, incident_id, action, *, must_work=False):
        bodies = {"retry": {"data": self.plan.exits}, "assign": {"users": [self._someone()]}, "cancel": {}}
        bodies["assign"] |= {"reason": "Nobody else"} if must_work else self._override()
        path, text_field = f"/v1/incidents/{incident_id}/{action}", "reason" if action == "cancel" else "comment"
        return self.command(f"incident {action}", path, text_field, instance_id=incident_id[:32], **bodies[action])

    def on_request(self, instance_id, action, user=None):
        text_field = {"withdraw": "reason", "cancel": "reason", "restore": None}.get(action, "comment")
        path = f"/v1/instances/{instance_id}/{action}"
        return self.command(action, path, text_field, by=user, instance_id=instance_id)

    def edits(self, state, data):
        """The children's steps take none."""
        return {"data": data} if state.header.definition == "flow" else {}

    def _start(self):
        random = self.random
        body = {"definition": "flow", "input": self.plan.input(random)}
        if random.random() < 0.4:
            body["business_key"] = random.choice(["order-1", "order-2"])
        records = [state.header.record.id for state in self.world.ledger.states.values() if state.header.record]
        if records and random.random() < 0.5:
            body["record_id"] = random.choice(records)
        return self.command("start", "/v1/instances", "title", by="stu", **body)

    def _on_request(self, state):
        action = self.random.choice(["withdraw", "cancel", "urge", "comments", "comments"])
        return self.on_request(state.header.id, action, None if action == "cancel" else "stu")

    def _on_task(self, state):
        random, tasks = self.random, list(state.tasks.values())
        task = random.choice([task for task in tasks if task.open or random.random() < 0.15] or tasks)
        by_kind = {"loan": ["resolve"] * 3 + ["delegate"], "resubmit": ["resubmit"]}
        action, body = random.choice(by_kind.get(task.kind, _VOTER_ACTIONS)), {}
        if (claimed := [each for each in tasks if each.claimed]) and random.random() < 0.4:
            task, action = claimed[0], "release"
        elif len(state.tasks_at(task.visit)) > 1 and random.random() < 0.1:
            action = "claim"
        if (signers := [each for each in tasks if each.added_by]) and random.random() < 0.4:
            signer = random.choice(signers)
            task = next((each for each in tasks if each.assignee == signer.added_by), task)
            action, body = "remove-signers", {"users": [signer.assignee]}
        match action:
            case "approve" | "resubmit" if random.random() < 0.6:
                body = self.edits(state, self.plan.input(random) | {"note": f"edit {self._made}"})
            case "transfer" | "delegate":
                body = {"user": self._someone()}
            case "copy":
                body = {"users": [self._someone()]}
            case "add-signers":
                body = {"users": [self._someone()], "position": random.choice(["before", "after", "alongside"])}
            case "return":
                earlier = [visit.node for visit in state.path(task.visit) if visit.node[0] in "SA"]
                body = {"target": random.choice(earlier[1:] or earlier)}
        return self.act(part_id(state.header.id, task.number), task.assignee, action, **body)

    def _reassign(self, state):
        task_id = part_id(state.header.id, self.random.choice(list(state.tasks)))
        return self.act(task_id, None, "reassign", user=self._someone(), **self._override())

    def _batch(self, state):
        user = self.random.choice(list(state.tasks.values())).assignee
        command = self.command("batch", "/v1/tasks/batch", None, by=user)
        tasks = [(each, task) for each in self.world.ledger.running() for task in each.tasks.values()]
        ids = [part_id(each.header.id, task.number) for each, task in tasks if task.assignee == user]
        command.body["items"] = [{"task_id": id_, "action": "approve", "comment": command.key + id_} for id_ in ids]
        return command

    def _recall(self, state):
        vote = self.random.choice([vote for vote in self._recent_votes(state) if vote.task])
        return self.act(part_id(state.header.id, vote.task), vote.user, "recall")

    def _recent_votes(self, state):
        return [vote for visit in state.visits[-3:] for vote in visit.votes]

    def _on_incident(self, state):
        incident = self.random.choice([token.incident for token in state.tokens if token.incident])
        action = self.random.choice(["retry"] * 3 + ["assign"] * 2 + ["cancel"])
        return self.resolve(part_id(state.header.id, incident.number), action)

    def _on_work(self, state):
        token = self.random.choice([token for token in state.tokens if token.work])
        if token.work.lease is None:
            return self.lease()
        return self.report(state, token, self.random.choice(["complete", "complete", "fail", "extend"]))

    def _job(self):
        kind, archived = self.random.choice(self.jobs), sorted(self.world.ledger.archived)
        if kind == "handover":
            user, successor = self.random.sample(PEOPLE, 2)
            return self.command("handover job", "/v1/jobs", None, kind=kind, user=user, successor=successor)
        if archived and self.random.random() < 0.4:
            return self.on_request(self.random.choice(archived), "restore")
        return self.command("archive job", "/v1/jobs", None, kind=kind, retention_days=0)

    def _override(self):
        return self.random.choice([{}, {"reason": "On holiday"}])

    def _someone(self):
        return self.random.choice(PEOPLE)
