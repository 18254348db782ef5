"""The people whom a picker may offer. The engine's gate decides, so the command that follows accepts them."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice

from signoff_core.conditions import EvaluationError
from signoff_core.engine import choices, incidents
from signoff_core.engine.people.assigner import TaskAssigner, lineage
from signoff_core.engine.people.gate import BY_HAND, Gate, passed_on
from signoff_core.engine.run import Failure, Run, failure_as_error
from signoff_core.engine.state import NO_VISIT, Instance, State, Task
from signoff_core.engine.visits import Visit
from signoff_core.model import limits
from signoff_core.model.errors import InvalidArgument, PermissionDenied, StateConflict
from signoff_core.model.messages import msg
from signoff_core.model.people import User
from signoff_core.process.rules import Strategy
from signoff_core.services.common.call import Call
from signoff_core.services.common.pagination import as_stored
from signoff_core.services.definitions import catalog, portal
from signoff_core.services.directory import search
from signoff_core.services.instances import impartiality, visibility
from signoff_core.services.instances.commands import starting
from signoff_core.services.instances.facts import StoredFacts
from signoff_core.services.instances.ids import missing, split_id
from signoff_core.services.instances.transaction import load_run
from signoff_core.store.ids import new_id
from signoff_core.wire.candidates import CandidateQuery, Candidates, CandidateView, ChoiceQuery, TaskCandidateQuery
from signoff_core.wire.directory import SearchQuery

Test = Callable[[User], bool]


def for_task(call: Call, task_id: str, query: TaskCandidateQuery) -> Candidates:
    run, number = _load(call, task_id, "task")
    task = run.state.tasks.get(number)
    if task is None:
        raise StateConflict(msg("candidates.task_closed"))
    assigner = TaskAssigner(run, run.state.visit(task.visit))
    if query.action == "reassign":
        return _for_manager(call, assigner, query, passed_on(task.rule))
    if task.assignee != call.caller.user_id:
        raise PermissionDenied(msg("candidates.not_yours", user=task.assignee))
    if query.action == "choose":
        strategy = Strategy.STARTER_CHOICE if task.kind == "resubmit" else Strategy.APPROVER_CHOICE
        return _for_choice(call, run, strategy, query)
    if query.action == "delegate":
        return _offer(call, assigner.gate, query, _may_borrow(assigner, task))
    rule = passed_on(task.rule) if query.action == "transfer" else BY_HAND
    return _offer(call, assigner.gate, query, partial(assigner.admits, rule=rule))


def for_incident(call: Call, incident_id: str, query: CandidateQuery) -> Candidates:
    run, number = _load(call, incident_id, "incident")
    token = incidents.stopped_by(run, number)
    assigner = TaskAssigner(run, run.state.visit(token.visit))
    return _for_manager(call, assigner, query, assigner.gate.last_rule)


def for_start(call: Call, ref: str, query: ChoiceQuery) -> Candidates:
    """The form is not filled in yet, so a rule that reads it leaves nobody out."""
    session, definition = call.session, portal.startable(call, ref)
    version = starting.latest_version(definition)
    process = catalog.load(session, definition.id, version).process
    header = starting.header_for(definition, version, process, new_id(), call.caller.user_id)
    facts = StoredFacts(session, definition.id, header.id)
    run = Run(process, Instance(State(header, session.now), {}), session.now, facts)
    return _for_choice(call, run, Strategy.STARTER_CHOICE, query)


def _load(call: Call, part_id: str, noun: str) -> tuple[Run, int]:
    instance_id, number = split_id(part_id, noun)
    run = load_run(call.session, instance_id)
    if run is None or visibility.of(call, run.state) is None:
        raise missing(noun, part_id)
    return run, number


def _for_manager(call: Call, assigner: TaskAssigner, query: CandidateQuery, rule: str = BY_HAND) -> Candidates:
    run, gate = assigner.run, assigner.gate
    visibility.require_manager(call, run.state)
    impartiality.require(call, run.state)
    if run.process.nodes[gate.visit.node].data.informs:
        return _offer(call, gate, query, lambda _: True)
    barred = {*assigner.taken, call.caller.user_id, call.caller.token_owner}

    def with_reason(user: User) -> bool:
        objection = gate.objection(user, rule)
        return user.id not in barred and objection is not None and objection.reason == "ineligible"

    return _offer(call, gate, query, partial(assigner.admits, rule=rule), with_reason)


def _for_choice(call: Call, run: Run, strategy: Strategy, query: ChoiceQuery) -> Candidates:
    node = run.process.nodes.get(query.node)
    if node is None or not choices.takes(node, strategy):
        raise InvalidArgument(msg("candidates.no_choice", step=query.node), field="node")
    gate = Gate(run, Visit(NO_VISIT, node.id, NO_VISIT))

    def accepts(user: User) -> bool:
        # A rule may read a field that is filled in later. With no `eligible`, being chosen makes a person eligible.
        with suppress(Failure, EvaluationError):
            objection = gate.objection(user, strategy.value)
            return objection is None or (
                objection.reason == "ineligible" and not (gate.settings.eligible or gate.settings.eligible_when)
            )
        return True

    return _offer(call, gate, query, accepts)


def _may_borrow(assigner: TaskAssigner, task: Task) -> Test:
    lenders = {each.assignee for each in lineage(assigner.run, task)}
    return lambda user: user.id not in lenders and not assigner.gate.separation_objection(user)


def _offer(
    call: Call, gate: Gate, query: CandidateQuery, accepts: Test, with_reason: Test = lambda _: False
) -> Candidates:
    """The step's eligible people come first, since one page of a large directory may hold none of them."""
    eligible = gate.run.facts.users(list(islice(_eligible(gate), limits.ASSIGNEES_PER_VISIT))).values()
    others = search.page(call.session, User, SearchQuery(q=query.q, limit=limits.PAGE_ITEMS), as_stored).items
    users = {user.id: user for user in chain(eligible, others) if user.active and search.matches(user, query.q)}
    with failure_as_error():
        found = [CandidateView(user.id, user.name, False) for user in users.values() if accepts(user)]
        found += [CandidateView(user.id, user.name, True) for user in users.values() if with_reason(user)]
    return Candidates(found[: limits.PAGE_ITEMS])


def _eligible(gate: Gate) -> Iterator[str]:
    for rule in gate.run.process.eligible_at(gate.visit.node) or ():
        with suppress(Failure, EvaluationError):
            yield from gate.resolver.people(rule)
