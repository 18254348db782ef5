"""After the faults: people work from their inboxes, time passes, and every request must end."""

from collections import Counter

from signoff_core.model.times import MINUTE
from signoff_core.services.delivery.sweep import GRACE_MS
from signoff_core.services.jobs.repository import JOBS
from tests.simulation.clients import issue
from tests.simulation.ledger import require

# Longer than the sweep waits before it drives an effect or a job again.
_PATIENCE = 11 * MINUTE
_MOST_ROUNDS = 300
_MOST_LAPS = 3


def recover(world):
    """Let the system mend by itself whatever was lost."""
    drain(world)
    world.clock.advance(_PATIENCE)
    world.invoke("sweep", {})
    drain(world)
    unfinished = [row.record for row in JOBS.span().rows(world.session()) if row.record.state != "done"]
    require(not unfinished, "progress", "jobs did not finish:", unfinished)
    overdue = [due for due in world.ledger.dues() if due < world.clock() - GRACE_MS]
    require(not overdue, "progress", "timers never fired:", overdue, world.ledger.running())


def drain(world):
    for _ in range(_MOST_ROUNDS):
        world.stage.finish()
        world.scheduler.fire(world.clock())
        if not world.post.waiting or world.surprises:
            return
        while world.post.waiting:
            world.post.deliver_one()
    require(False, "progress", "deliveries never stop:", world.post.waiting[:3])


def finish(world, cast):
    ledger, began = world.ledger, len(world.ledger.entries)
    for _ in range(_MOST_ROUNDS):
        if not ledger.running() or world.surprises:
            return
        written = len(ledger.entries)
        commands = []
        for command in _what_helps(world, cast, began):
            commands.append(command)
            issue(world, command)
        drain(world)
        # Someone whose limit was lowered while they held a task is told so, and the request is then given up.
        for command in commands:
            if any(b"people.no_authority" in answer.content for answer in command.answers):
                issue(world, cast.on_request(command.instance_id, "cancel"))
                drain(world)
        if len(ledger.entries) == written:
            _wait(world)
            require(len(ledger.entries) > written or _leasable(world), "progress", "stuck:", ledger.running())
    require(False, "progress", "still running:", ledger.running())


def _what_helps(world, cast, began):
    """Tasks, incidents and work are found as their users find them, so a missing row leaves a request stuck."""
    running = world.ledger.running()
    for instance_id in _circling(world, began):
        world.counts["requests", "cancelled because their data kept them in a loop"] += 1
        yield cast.on_request(instance_id, "cancel")
    for state in running:
        if task := next((task for task in state.tasks.values() if task.open), None):
            rows = world.by(task.assignee).items("/v1/tasks")
            yield from [_answer(cast, state, row) for row in rows if row["instance_id"] == state.header.id][:1]
        yield from (cast.report(state, token, "complete") for token in state.tokens if token.work and token.work.lease)
    if any(token.incident for state in running for token in state.tokens):
        for incident in world.by().items("/v1/incidents"):
            lacks_people = incident["code"] in ("NO_ASSIGNEE", "SIGNER_MISSING")
            # A request that nobody has the authority for can only be cancelled.
            lacks_authority = world.plan.spends and (lacks_people or incident["code"] in ("POLICY", "NO_AUTHORITY"))
            action = "cancel" if lacks_authority else "assign" if lacks_people else "retry"
            yield cast.resolve(incident["id"], action, must_work=True)
    if _leasable(world):
        yield cast.lease()


def _answer(cast, state, task):
    action = {"loan": "resolve", "resubmit": "resubmit"}.get(task["kind"], "approve")
    edits = {} if action == "resolve" else cast.edits(state, cast.plan.exits)
    return cast.act(task["id"], task["assignee"], action, **edits)


def _circling(world, began):
    """A loop with no person in it goes round for as long as its data says, which is no fault."""
    laps = Counter(
        (instance_id, event.node_id)
        for instance_id, entry in world.ledger.entries[began:]
        for event in entry.events
        if event.type == "node.entered"
    )
    return sorted({id_ for (id_, _), count in laps.items() if count > _MOST_LAPS and world.ledger.states[id_].running})


def _leasable(world):
    work = [token.work for state in world.ledger.running() for token in state.tokens if token.work]
    return any(not each.lease and each.available_at <= world.clock() for each in work)


def _wait(world):
    """Until a step's next timer. Never until a request's deadline, which would end a stuck request too."""
    tokens = [token for state in world.ledger.running() for token in state.tokens]
    times = [token.due or (token.work and token.work.available_at) or 0 for token in tokens]
    written = len(world.ledger.entries)
    world.clock.now = min((time for time in times if time > world.clock()), default=world.clock())
    drain(world)
    if len(world.ledger.entries) == written and not _leasable(world):
        recover(world)
