"""Driving the real engine: along a counterexample, or at random."""

from contextlib import suppress

from signoff_core.conditions import Scope
from signoff_core.conditions.tree import Fact
from signoff_core.engine import timers
from signoff_core.engine.effects import FireTimer
from signoff_core.engine.steps import subprocess, work
from signoff_core.model.errors import SignoffError
from signoff_core.process.nodes import Approval, Subprocess, Work
from tests.conditions.drawing import VALUES, some_input
from tests.support.engine import Case, KnownFacts
from tests.support.graphs import REJECTED, Graph


def waiting(case):
    """The visit at which each resting token waits, by node."""
    resting = (token for token in case.state.tokens if not token.parked and not token.incident)
    return {case.state.visit(token.visit).node: token.visit for token in resting} if case.state.running else {}


def fire_timer(case, visit):
    timer = next(e for e in reversed(case.effects) if isinstance(e, FireTimer) and e.visit == visit)
    case.now = max(case.now, timer.due)
    case.command(lambda run: timers.fire(run, timer))


def finish_step(case, node_id, changes, *, approved=True):
    """End the wait at a node by its ordinary means."""
    visit, settings = waiting(case)[node_id], case.process.nodes[node_id].data
    values = case.data | changes
    if isinstance(settings, Work):
        output = values.get(settings.output_field)
        case.command(lambda run: work.complete(run, run.state.resting_at(visit), output))
    elif isinstance(settings, Subprocess):
        child = Case(Graph().line() if approved else Graph().approval("A", "ann").line())
        ended = child.state if approved else child.reject("ann").state
        case.command(lambda run: subprocess.child_ended(run, run.state.resting_at(visit), ended, Scope(values, None)))
    elif task := next((task for task in case.state.tasks_at(visit) if task.open), None):
        action = "resubmit" if task.kind == "resubmit" else "approve" if approved else "reject"
        case.act(task.assignee, action, task=task.number, data=changes)
    else:
        fire_timer(case, visit)


def replay(specification, breach):
    """Each approval must name one user, who approves nowhere else unless a repeat is meant."""
    facts, starter = KnownFacts(), "stu"
    ways = {way.node_id: way for way in breach.route}
    for node in specification["body"]["graph"]["nodes"]:
        if user := node["data"].get("assigneeRule", "").removeprefix("user:"):
            how = ways[node["id"]].how if node["id"] in ways else None
            facts.update(user, active=how != "empty")
            starter = user if how == "self" else starter
    known = breach.start.values
    roles = tuple(known.get(Fact("starter", "roles")) or ())
    facts.update(starter, department=known.get(Fact("starter", "department")), roles=roles)
    case = Case(specification, breach.start.data, starter=starter, facts=facts)
    while open_steps := waiting(case):
        node_id = min(open_steps, key=lambda n: list(breach.edits).index(n) if n in breach.edits else -1)
        if ways[node_id].how == "timeout":
            fire_timer(case, open_steps[node_id])
        else:
            finish_step(case, node_id, breach.edits.get(node_id, {}), approved=ways[node_id].how != "rejection")
    return case


def wander(process, rng):
    """Approve, reject, edit, return, recall and wait at random."""
    facts = KnownFacts()
    users = [rule.ids[0] for n in process.nodes.values() if isinstance(n.data, Approval) for rule in n.data.rules]
    for user in users:
        facts.update(user, active=rng.random() < 0.95)
    starter = rng.choice(users) if users and rng.random() < 0.2 else "stu"
    facts.update(starter, active=True, roles=rng.choice([(), ("boss",)]))
    case = Case(process, some_input(rng), starter=starter, facts=facts)
    for _ in range(40):
        if not waiting(case):
            break
        with suppress(SignoffError):
            _act_at_random(case, rng)
    return case


def _act_at_random(case, rng):
    node_id, visit = rng.choice(list(waiting(case).items()))
    node, roll = case.process.nodes[node_id], rng.random()
    tasks = [task for task in case.state.tasks_at(visit) if task.open]
    votes = [vote for each in case.state.visits for vote in each.votes if vote.task]
    if roll < 0.15 and tasks:
        target = rng.choice([each.node for each in case.state.path(visit)])
        case.act(tasks[0].assignee, "return", task=tasks[0].number, target=target)
    elif roll < 0.25 and votes:
        vote = rng.choice(votes)
        case.act(vote.user, "recall", task=vote.task)
    elif roll < 0.5 and case.state.resting_at(visit).due and tasks:
        fire_timer(case, visit)
    else:
        writable = case.process.permissions_at(node) if isinstance(node.data, Approval) else ["amount", "urgent"]
        changes = {name: rng.choice(VALUES[name]) for name in writable if rng.random() < 0.6}
        may_go_on = any(edge.data.edge_type == REJECTED for edge in node.outgoing) or "rejectPolicy" in node.stated
        finish_step(case, node_id, changes, approved=not may_go_on or rng.random() < 0.65)
