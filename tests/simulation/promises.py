"""What must hold of commands and histories."""

from itertools import accumulate

from signoff_core.engine.history import replay
from signoff_core.model import exact
from signoff_core.services.instances import bundles
from signoff_core.services.jobs.repository import JOBS
from tests.simulation.ledger import require
from tests.support.authority import ineligible_votes, outdated_approvals

_WITHOUT_HISTORY = ("handover job", "archive job", "restore")


def histories_are_whole(world):
    """The stored history is all that ever landed, with no gap or overlap, and the state is its fold."""
    for instance_id, landed in world.ledger.histories.items():
        ends = list(accumulate(len(entry.events) for entry in landed))
        require(ends == [entry.seq for entry in landed], "history", "two commands share a revision of", instance_id)
        stored = bundles.anywhere(world.session(), instance_id)
        require(
            stored and list(stored.stored_entries()) == landed, "history", "entries are lost or changed in", instance_id
        )
        folded = replay(stored.entries, stored.input)
        same = exact.dumps([folded.state, folded.data]) == exact.dumps([stored.state, stored.data])
        require(same, "history", "the state is not the fold:", stored.state, stored.data, folded)


def approvals_have_authority(world):
    """Every counted vote came from someone eligible, and no standing approver saw a value that later changed."""
    for instance_id, entries in world.ledger.histories.items():
        if world.ledger.states[instance_id].header.definition == "flow":
            votes = ineligible_votes(entries, world.plan.eligible)
            require(not votes, "eligible", "counted in", instance_id, votes)
            outdated = outdated_approvals(entries, bundles.anywhere(world.session(), instance_id).input)
            require(not outdated, "material", "still standing in", instance_id, outdated)


def commands_happen_once(world):
    for command in world.commands:
        _replays_agree(world, command)
        if command.name == "batch":
            _batch_happens_once(world, command)
        elif command.name not in _WITHOUT_HISTORY:
            _happens_once(world, command)
    started = {command.results[0]["job"]["id"] for command in world.commands if command.name.endswith(" job")}
    stored = {job.id for job in JOBS.span().records(world.session()) if job.credential_id}
    require(stored == started, "once", "jobs acknowledged:", started, "stored:", stored)


def _happens_once(world, command):
    require(len(command.entries) <= 1, "once", "applied twice:", command)
    if command.results:
        require(command.entries, "once", "acknowledged and lost:", command)
        # An output that would restart the request again is not taken, so its entry holds the incident instead.
        is_marked = command.key in command.body.values() and not _shows(command.entries[0], "RESTART_LOOP")
        require(not is_marked or _shows(command.entries[0], command.key), "once", "not in its entry:", command)
    elif not _met_the_archive(world, command):
        require(not command.entries, "once", "refused but applied:", command)


def _batch_happens_once(world, command):
    for item, outcome in zip(command.body["items"], command.results[0]["results"], strict=True):
        times = sum(_shows(entry, item["comment"]) for entry in command.entries)
        # Twins race item by item, so one may apply an item that the other, whose answer is kept, was refused.
        is_open = command.twinned or item["task_id"][:32] in world.ledger.archived
        allowed = (1,) if outcome["status"] == 200 else (0, 1) if is_open else (0,)
        require(times in allowed, "once", item, "was applied", times, "times:", command)


def _replays_agree(world, command):
    results = [{**result, "deduplicated": None} for result in command.results]
    require(all(result == results[0] for result in results), "replay", "the results differ:", command)
    firsts = sum(not result["deduplicated"] for result in command.results)
    require(firsts <= 1, "replay", "two answers claim to be the first:", command)
    if results and not _met_the_archive(world, command):
        since = [answer.status < 300 for answer in command.answers[2 if command.twinned else 0 :]]
        require(all(since), "replay", "acknowledged, and then refused:", command)


def _met_the_archive(world, command):
    """A request in the archive is not found, even by a replay."""
    started = [id_ for id_, entries in world.ledger.histories.items() if entries[0] in command.entries]
    is_archived = not world.ledger.archived.isdisjoint([command.instance_id, *started])
    return is_archived and any(answer.status == 404 for answer in command.answers)


def _shows(entry, text):
    return exact.dumps(text) in exact.dumps(entry)


def timers_are_never_early(world):
    dues = {}
    for instance_id, entry in world.ledger.entries:
        for event in entry.events:
            if event.type in ("timer.set", "work.leased", "work.extended"):
                dues[instance_id, event.token] = event.due
            elif event.type == "timer.fired":
                due = dues.pop((instance_id, event.token), None)
                require(due is not None and due <= entry.at, "timers", "early or twice in", instance_id, entry)


def families_agree(world):
    """Each child that a parent lists exists, runs only while it is waited for, and reports its true outcome."""
    states = world.ledger.states
    for instance_id, entry in world.ledger.entries:
        for event in entry.events:
            if event.type == "child.started" and event.child_id in states:
                awaited = any(token.child == event.child_id for token in states[instance_id].tokens)
                require(states[event.child_id].running == awaited, "children", "out of step:", event, instance_id)
            elif event.type == "child.started":
                require(instance_id in world.ledger.archived, "children", "never started:", event)
            elif event.type == "child.ended":
                require(states[event.child_id].status == event.status, "children", "wrong outcome:", event)


def numbers_have_no_gap_or_repeat(world):
    numbers = [state.header.number for state in world.ledger.states.values()]
    counted = sorted(int(number[2:]) for number in numbers if number.startswith("S-"))
    require(len(set(numbers)) == len(numbers) and counted == list(range(1, len(counted) + 1)), "numbers", numbers)


def keys_have_one_holder(world):
    """At no moment did two running requests share a business key or a record."""
    holders, ended = {}, set()
    for instance_id, entry in world.ledger.entries:
        if instance_id in ended:  # A comment can follow the end.
            continue
        state = world.ledger.states[instance_id]
        if any(event.type == f"instance.{state.status}" for event in entry.events):
            ended.add(instance_id)
        for key in filter(None, (state.header.business_key, state.header.record)):
            require(holders.setdefault(key, instance_id) == instance_id, "keys", key, "is held twice")
            if instance_id in ended:
                del holders[key]
