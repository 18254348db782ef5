"""Choosing the people of a fresh visit."""

from collections.abc import Sequence

from signoff_core.engine.events.tasks import AssigneeLeftOut, VoteSkipped
from signoff_core.engine.people import rules
from signoff_core.engine.people.bench import Bench
from signoff_core.engine.state import Seat, SkipReason, Visit
from signoff_core.process.nodes import Approval, Parallel
from signoff_core.process.rules import Rule, Strategy


def choose(bench: Bench) -> list[Seat]:
    """The rules' people who may vote; failing those, the people that `emptyAssignee` names."""
    run, settings = bench.run, bench.settings
    if bench.visit.escalated:
        return by_rules(bench, [settings.escalate_to] if settings.escalate_to else [])
    seats = by_rules(bench, settings.rules)
    if not seats and settings.self_approval == "leader" and any(map(_is_own_leader, settings.rules)):
        seats = _sift(bench, [Seat(leader, "starter-leader") for leader in rules.leaders_above_starter(run)])
    if not seats and settings.empty_assignee == "managers":
        return _sift(bench, [Seat(user, "managers") for user in run.facts.managers()])
    return seats or by_rules(bench, [settings.fallback_rule] if settings.fallback_rule else [])


def by_rules(bench: Bench, stated: Sequence[Rule]) -> list[Seat]:
    return _sift(bench, rules.resolve(bench.run, bench.visit.node, stated))


def fill_in_skips(bench: Bench, seats: list[Seat]) -> list[Seat]:
    """Vote for those who need not be asked, and give the rest. A step that was returned to asks everyone."""
    run, visit = bench.run, bench.visit
    if visit.returned or visit.escalated:
        return seats
    skips: dict[str | None, SkipReason] = dict.fromkeys(_earlier_approvers(bench), "repeat")
    if bench.settings.self_approval == "skip":
        skips[run.state.header.starter] = "self"
    for seat in seats:
        if reason := skips.get(seat.user):
            run.emit(VoteSkipped(node_id=visit.node, visit=visit.id, assignee=seat.user, rule=seat.rule, reason=reason))
            bench.seated.add(seat.user)
    return [seat for seat in seats if seat.user not in skips]


def _is_own_leader(rule: Rule) -> bool:
    return rule.strategy is Strategy.STARTER_LEADER and rule.level == 1


def _sift(bench: Bench, seats: list[Seat]) -> list[Seat]:
    run, node_id = bench.run, bench.visit.node
    kept: dict[str, Seat] = {}
    for seat in seats:
        if not bench.bars_as_starter(seat.user):
            kept.setdefault(seat.user, seat)
            continue
        run.emit(AssigneeLeftOut(node_id=node_id, user=seat.user, rule=seat.rule, reason="starter"))
        for leader in rules.leaders_above_starter(run) if bench.settings.self_approval == "leader" else ():
            kept.setdefault(leader, Seat(leader, "starter-leader"))
    users = run.facts.users(list(kept))
    for user in (users[each] for each in kept if each in users):
        if bench.objection(user):
            run.emit(AssigneeLeftOut(node_id=node_id, user=user.id, rule=kept[user.id].rule, reason="separation"))
    return bench.admitted(list(kept.values()))


def _earlier_approvers(bench: Bench) -> list[str]:
    state, policy = bench.run.state, bench.settings.repeat_approver
    if policy == "ask":
        return []
    visits = state.visits if policy == "skip" else _previous_approval(bench)
    return [
        vote.user
        for visit in visits
        if visit.id > state.last_return
        for vote in visit.votes
        if vote.approved and vote.skip != "self"
    ]


def _previous_approval(bench: Bench) -> list[Visit]:
    process = bench.run.process
    for visit in bench.run.state.path(bench.visit.parent):
        node = process.nodes[visit.node]
        if isinstance(node.data, Approval):
            return [visit]
        if isinstance(node.data, Parallel) and len(process.awaited(node)) > 1:
            break
    return []
