"""Choosing the people of a fresh visit."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import repeat

from signoff_core.engine.events.tasks import AssigneeLeftOut, VoteSkipped
from signoff_core.engine.people import voting
from signoff_core.engine.people.assigner import TaskAssigner
from signoff_core.engine.people.gate import Gate
from signoff_core.engine.people.resolver import LEADERS, StepResolver
from signoff_core.engine.run import Failure, Run
from signoff_core.engine.visits import Candidate, SkipReason, Visit
from signoff_core.model import limits
from signoff_core.model.messages import msg
from signoff_core.process.rules import FROM_DATA, Rule, Strategy

MANAGERS = "managers"
"""The rule of a task that `emptyAssignee: managers` gave."""


def choose(assigner: TaskAssigner) -> list[Candidate]:
    """Return the rules' people who may vote, or failing those the people that `emptyAssignee` names."""
    run, settings = assigner.run, assigner.settings
    if assigner.visit.escalated:
        assigner.taken.update(assigner.visit.passed_over)
        rule = settings.escalation_at(assigner.visit.escalation)
        chosen = _by_rules(assigner, [rule] if rule else [])
    else:
        chosen = _by_rules(assigner, settings.rules)
        if not chosen and assigner.gate.asks_own_leader:
            chosen = _admit(assigner, _leaders_above_starter(assigner.gate))
        if not chosen and settings.empty_assignee == MANAGERS:
            chosen = _admit(assigner, [Candidate(user, MANAGERS) for user in run.facts.managers()])
        if not chosen and settings.fallback_rule:
            chosen = _by_rules(assigner, [settings.fallback_rule])
    # Otherwise naming someone ineligible would set off `emptyAssignee: approve`.
    if not chosen and assigner.met_ineligible:
        raise Failure("NO_ASSIGNEE", msg("people.none_eligible"))
    return _without_deciding_starter(assigner, chosen)


def candidates(run: Run, node_id: str, rules: Iterable[Rule]) -> list[Candidate]:
    """Return the rules' active people in order, each under the first rule that names them."""
    resolver = StepResolver(run, node_id)
    chosen: dict[str, Rule] = {}
    for rule in rules:
        for user_id, source in _named_by(resolver, rule):
            if user_id not in chosen or source.authority:
                chosen[user_id] = source
            if len(chosen) > limits.ASSIGNEES_PER_VISIT:
                message = msg("people.rules_too_many", most=limits.ASSIGNEES_PER_VISIT, rule=rule.text)
                raise Failure("TOO_MANY_ASSIGNEES", message)
    users = run.facts.users(list(chosen))
    active = []
    for user_id, rule in chosen.items():
        if user_id in users and users[user_id].active:
            active.append(Candidate(user_id, rule.text))
        elif user_id in users or rule.strategy is Strategy.USER:
            # An unknown id that came from the data is not recorded: the field may be hidden.
            run.emit(AssigneeLeftOut(node_id=node_id, user=user_id, rule=rule.text, reason="inactive"))
    return active


def _named_by(resolver: StepResolver, rule: Rule) -> Iterator[tuple[str, Rule]]:
    """Yield each person with the rule for their task. Only the last manager of a chain carries its condition."""
    for each in resolver.expanded([rule]):
        if not each.authority:
            yield from zip(resolver.people(each), repeat(rule))
        elif resolver.last_manager(each):
            *below, last = resolver.people(each)
            yield from ((user, Rule(f"{Strategy.STARTER_MANAGER}:{level}")) for level, user in enumerate(below, 1))
            yield last, each
        else:
            raise Failure("NO_AUTHORITY", msg("people.nobody_has_authority"))


def lost_positions(gate: Gate, rule: Rule, signers: Collection[str]) -> list[tuple[str, ...]]:
    """Return the people and leader levels of the rule for whom none of `signers` signs."""
    starter = gate.run.state.header.starter

    def is_excused(position: tuple[str, ...]) -> bool:
        if starter not in position:
            return False
        replacements = gate.resolver.leaders_above_starter() if gate.settings.self_approval == "leader" else ()
        return rule.strategy in LEADERS or any(leader in signers for leader in replacements)

    unsigned = (position for position in gate.resolver.positions(rule) if not any(u in signers for u in position))
    return [position for position in unsigned if not is_excused(position)]


def fill_in_skips(assigner: TaskAssigner, chosen: list[Candidate]) -> list[Candidate]:
    """Vote for those who need not be asked, and return the rest. A step that was returned to asks everyone."""
    run, visit = assigner.run, assigner.visit
    if visit.returned or visit.escalated:
        return chosen
    skips: dict[str | None, SkipReason] = dict.fromkeys(_earlier_approvers(assigner), "repeat")
    if assigner.settings.self_approval == "skip":
        skips[run.state.header.starter] = "self"
    for each in chosen:
        if reason := skips.get(each.user):
            run.emit(VoteSkipped(node_id=visit.node, visit=visit.id, assignee=each.user, rule=each.rule, reason=reason))
            assigner.taken.add(each.user)
    return [each for each in chosen if each.user not in skips]


def _by_rules(assigner: TaskAssigner, rules: Sequence[Rule]) -> list[Candidate]:
    chosen = _admit(assigner, candidates(assigner.run, assigner.visit.node, rules))
    if voting.needs_everyone(assigner.run, assigner.visit):
        signers = {each.user for each in chosen}
        for rule in rules:
            if lost := lost_positions(assigner.gate, rule, signers):
                # People who come from the data are not named: the field may be hidden.
                hidden = rule.strategy in FROM_DATA or not lost[0]
                message = msg(
                    "people.someone_cannot" if hidden else "people.signer_cannot",
                    users=() if hidden else lost[0],
                    rule=rule.text,
                )
                raise Failure("SIGNER_MISSING", message)
    return chosen


def _admit(assigner: TaskAssigner, found: list[Candidate]) -> list[Candidate]:
    """Return those whom the gate lets through, and record why each of the others is left out."""
    run, gate = assigner.run, assigner.gate
    kept: dict[str, Candidate] = {}
    for each in found:
        kept.setdefault(each.user, each)
        if assigner.settings.self_approval == "leader" and each.user == run.state.header.starter:
            for leader in _leaders_above_starter(gate):
                kept.setdefault(leader.user, leader)
    users, admitted = run.facts.users(list(kept)), []
    for each in kept.values():
        if each.user not in users:
            continue
        if objection := gate.objection(users[each.user], each.rule):
            run.emit(AssigneeLeftOut(node_id=gate.visit.node, user=each.user, rule=each.rule, reason=objection.reason))
            assigner.met_ineligible |= objection.reason == "ineligible"
        elif each.user not in assigner.taken:
            admitted.append(each)
    return admitted


def _leaders_above_starter(gate: Gate) -> list[Candidate]:
    return [Candidate(leader, Strategy.STARTER_LEADER.value) for leader in gate.resolver.leaders_above_starter()]


def _without_deciding_starter(assigner: TaskAssigner, chosen: list[Candidate]) -> list[Candidate]:
    """With `selfApproval: skip`, leave the starter out if their vote alone would pass a step that others can decide."""
    run, visit = assigner.run, assigner.visit
    if assigner.settings.self_approval != "skip":
        return chosen
    own = next((each for each in chosen if each.user == run.state.header.starter), None)
    if own and len(chosen) > 1 == voting.quorum(run, visit, len(chosen)):
        run.emit(AssigneeLeftOut(node_id=visit.node, user=own.user, rule=own.rule, reason="starter"))
        return [each for each in chosen if each is not own]
    return chosen


def _earlier_approvers(assigner: TaskAssigner) -> list[str]:
    state, policy = assigner.run.state, assigner.settings.repeat_approver
    if policy == "ask":
        return []
    visits = state.visits if policy == "skip" else _previous_approval(assigner)
    return [
        vote.user
        for visit in visits
        if visit.id > state.last_return
        for vote in visit.votes
        if vote.approved and vote.skip != "self"
    ]


def _previous_approval(assigner: TaskAssigner) -> list[Visit]:
    process = assigner.run.process
    for visit in assigner.run.state.path(assigner.visit.parent):
        node = process.nodes[visit.node]
        if node.voting:
            return [visit]
        if node.data.forks and len(process.awaited(node)) > 1:
            break
    return []
