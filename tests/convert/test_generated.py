"""Generated BPMN, converted and run: no refusal ends as approved, and no approval as rejected.

The generator knows what each of its models means. It answers the questions and judges each run from that alone.
"""

import os
import random
from dataclasses import dataclass, field
from xml.sax.saxutils import escape

import pytest

from signoff_core.convert import NotConvertible, convert
from tests.convert.models import bpmn, finish_work
from tests.support.engine import Case

PEOPLE = ["ann", "bob", "cat", "dan", "eve"]
# A variable, and the values with which it approves, refuses and sends back.
SPELLINGS = [
    ("approved", True, False, None),
    ("rejected", False, True, None),
    ("{user}Pass", True, False, None),
    ("outcome", "approve", "reject", "rework"),
    ("审批结果", "同意", "不同意", "退回"),
    ("state", 1, 0, 2),
    ("flag", 0, 1, 2),
    ("urteil", "ja", "nein", "nochmal"),
]


@dataclass
class Model:
    chance: random.Random
    parts: list = field(default_factory=list)
    truth: dict = field(default_factory=dict)
    spellings: dict = field(default_factory=dict)
    setters: dict = field(default_factory=dict)
    people: list = field(default_factory=lambda: list(PEOPLE))

    def pick(self, *options):
        return self.chance.choice(options)

    def add(self, tag, attributes=""):
        element = f"n{len(self.parts)}"
        self.parts.append(f'<{tag} id="{element}" {attributes}/>')
        return element

    def flow(self, source, target, condition="", outcome=None):
        test = f"<conditionExpression>{escape('${' + condition + '}')}</conditionExpression>" if condition else ""
        flow_id = f"f{len(self.parts)}"
        self.parts.append(
            f'<sequenceFlow id="{flow_id}" sourceRef="{source}" targetRef="{target}">{test}</sequenceFlow>'
        )
        self.truth[f"outcome:{flow_id}"] = outcome
        return target

    def approver(self, spelling=None):
        user, (name, *values) = self.people.pop(0), spelling or self.pick(*SPELLINGS)
        task = self.add("userTask", f'f:assignee="{user}"')
        self.spellings[user] = name.format(user=user), *values
        self.setters.setdefault(self.spellings[user][0], []).append(task)
        return task, self.spellings[user]

    def refusal(self, last, back_to=None):
        """Where a refused request goes."""
        kind = self.pick("shared", "own", "named", "mail", "told", "filed", *(["rework"] if back_to else []))
        if kind == "rework":
            fix, gateway = self.add("userTask", 'f:assignee="${me}"'), self.add("exclusiveGateway")
            self.flow(fix, gateway)
            self.flow(gateway, back_to, "reapply")
            self.flow(gateway, self.refusal(last), "!reapply")
            return fix
        if kind in ("mail", "told", "filed"):
            person = "${me}" if kind == "told" else "mia"
            step = self.add("serviceTask") if kind == "mail" else self.add("userTask", f'f:assignee="{person}"')
            self.truth[f"outcome:{step}"] = "rejected"
            self.flow(step, self.refusal(last))
            return step
        if kind == "shared":
            return self.pick(last, "end")
        name = self.pick("Rejected", "已拒绝", "Vorbei") if kind == "named" else ""
        end = self.add("endEvent", f'name="{name}"')
        self.truth[f"outcome:{end}"] = "rejected"
        return end

    def approval(self, before, last):
        task, (name, yes, no, again) = self.approver()
        before = self.flow(before, task)
        if self.pick(False, False, True):
            before = self.flow(before, self.add("serviceTask"))
        gateway, onward = self.flow(before, self.add("exclusiveGateway")), self.add("task")
        self.flow(gateway, self.refusal(last, task), holds(name, no), "rejected")
        if again is not None and self.pick(False, True):
            fix = self.flow(gateway, self.add("userTask", 'f:assignee="${me}"'), holds(name, again), "rejected")
            self.flow(fix, task)
        return self.flow(gateway, onward, self.pick(holds(name, yes), ""), "approved")

    def countersign(self, before, last):
        fork, join = self.flow(before, self.add("parallelGateway")), self.add("parallelGateway")
        spelling, tests = self.pick(*SPELLINGS[:4]), []
        for _ in range(2):
            task, (name, yes, *_) = self.approver(spelling)
            self.flow(self.flow(fork, task), join)
            tests.append(holds(name, yes))
        gateway = self.flow(join, self.add("exclusiveGateway"))
        self.flow(gateway, self.refusal(last), "", "rejected")
        return self.flow(gateway, self.add("task"), " && ".join(dict.fromkeys(tests)), "approved")

    def by_amount(self, before, last):
        gateway, merge = self.flow(before, self.add("exclusiveGateway")), self.add("exclusiveGateway")
        self.flow(gateway, merge, "amount <= 100", "approved")
        self.flow(self.approval(self.flow(gateway, self.add("task"), "amount > 100"), last), merge)
        return merge

    def converted(self):
        at, last = "start", self.add("serviceTask") if self.pick(False, True) else "end"
        if last != "end":
            self.flow(last, "end")
        for _ in range(self.pick(1, 2, 3)):
            if len(self.people) >= 2:
                at = self.pick(self.approval, self.approval, self.countersign, self.by_amount)(at, last)
        self.flow(at, last)
        self.truth["outcome:end"], source, answers = "approved", bpmn(*self.parts), {}
        while True:
            try:
                return convert(source, answers=answers)
            except NotConvertible as refusal:
                details = refusal.details
            asked = [each for each in details["questions"] if each.answer is None]
            assert asked, details["report"]
            answers |= {each.id: self.answer(each) for each in asked}

    def answer(self, question):
        if question.id.startswith("source:"):
            setters = self.setters[question.id.split(":")[1]]
            return "tasks" if len(setters) > 1 else f"step:{setters[0]}"
        assert self.truth.get(question.id), question
        return self.truth[question.id]


def holds(name, value):
    if isinstance(value, bool):
        return name if value else f"!{name}"
    return f"{name} == {value!r}"


def decide(case, model, user):
    """Act as the person would, by a button or by the field, and say whether they approved."""
    task = case.task_of(user)
    permissions = case.process.permissions_at(case.process.nodes[task.node])
    can_reject = "reject" in case.offered(user)
    if user in ("stu", "mia"):
        case.act(user, model.pick("approve", "reject") if can_reject else "approve")
        return None
    name, yes, no, _ = model.spellings[user]
    approves, kept = model.pick(True, True, False), [each for each in permissions if each.startswith(name)]
    if not approves and can_reject and (not kept or model.pick(True, False)):
        case.reject(user)
    else:
        assert kept or approves, f"{user} has no way to refuse"
        case.approve(user, data=dict.fromkeys(kept, yes if approves else no))
    return approves


@pytest.mark.parametrize("seed", range(int(os.environ.get("RANDOM_MODELS", "150"))))
def test_a_request_is_approved_exactly_when_no_refusal_stands(seed):
    model = Model(random.Random(seed))
    conversion = model.converted()
    assert conversion.problems == []
    nodes = conversion.specification["body"]["graph"]["nodes"]
    assert all("outcome" in node["data"] for node in nodes if node["shape"] == "wf-end")
    for _ in range(3):
        # A program may send verdicts of its own. They must not count.
        sent = {name: yes for name, yes, *_ in model.spellings.values()} if model.pick(False, True) else {}
        case, latest = Case(conversion.specification, sent | {"amount": model.pick(1, 1000)}), {}
        for _ in range(40):
            if finish_work(case).status != "running":
                assert case.status == ("rejected" if False in latest.values() else "approved")
                break
            assert case.codes == []
            user = model.pick(*case.open).partition(":")[2]
            latest[user] = decide(case, model, user)
