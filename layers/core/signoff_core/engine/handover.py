"""What becomes of a leaver's tasks."""

from typing import Literal, NamedTuple

from signoff_core.engine import flow, moves
from signoff_core.engine.actions import passing
from signoff_core.engine.actions.command import about
from signoff_core.engine.events.tasks import TaskReassigned
from signoff_core.engine.people import poll, rules
from signoff_core.engine.people.bench import Bench, dependants
from signoff_core.engine.run import Run, refusing
from signoff_core.engine.state import Task
from signoff_core.model.errors import SignoffError
from signoff_core.process.rules import FORMS, Rule

_COMMENT = "Handover"


class HandedOver(NamedTuple):
    task: int
    node_id: str
    outcome: Literal["worked-out", "successor", "given-back", "unresolved"]
    users: tuple[str, ...] = ()
    reason: str = ""


def hand_over(run: Run, leaver: str, successor: str | None, actor: str | None) -> list[HandedOver]:
    """Work out again each task that came from a position, and give the others to the successor."""
    results = []
    for number in [task.number for task in run.state.tasks.values() if task.assignee == leaver]:
        task = run.state.tasks.get(number)
        if task is None:
            continue
        try:
            with refusing():
                results.append(_hand_over(run, task, successor, actor))
        except SignoffError as error:
            results.append(HandedOver(number, task.node, "unresolved", reason=error.message))
    flow.advance(run)
    return results


def _hand_over(run: Run, task: Task, successor: str | None, actor: str | None) -> HandedOver:
    if task.kind == "loan":
        _drop(run, task)
        return HandedOver(task.number, task.node, "given-back")
    if (users := _work_out(run, task, actor)) is not None:
        return HandedOver(task.number, task.node, "worked-out", users)
    if successor is None:
        return HandedOver(task.number, task.node, "unresolved", reason="No rule gives anyone else: name a successor")
    passing.reassign(run, task, successor, actor, _COMMENT)
    return HandedOver(task.number, task.node, "successor", (successor,))


def _work_out(run: Run, task: Task, actor: str | None) -> tuple[str, ...] | None:
    """The people who now hold the position, or None if the task needs a successor."""
    rule = Rule(task.rule) if task.rule not in ("", "managers") else None
    if rule is None or not FORMS[rule.strategy].by_position:
        return None
    bench = Bench(run, run.state.visit(task.visit))
    holders = [seat for seat in rules.resolve(run, task.node, [rule]) if seat.user != task.assignee]
    if newcomers := bench.admitted(holders):
        bench.require_room(len(newcomers) - 1)
        run.emit(TaskReassigned(**about(task, actor, _COMMENT), user=newcomers[0].user))
        bench.seated.update(seat.user for seat in newcomers)
        passing.succeed(bench, task, newcomers[0])
        bench.seat(newcomers[1:], beside=task, open=task.open and poll.mode_at(run, bench.visit) != "sequential")
        poll.settle(run, run.token_of(task))
        return tuple(seat.user for seat in newcomers)
    # A colleague who is only a signer has no vote to carry the step on with.
    yet_to_vote = {other.assignee for other in run.state.tasks_at(task.visit) if not other.parent}
    voters = yet_to_vote | {vote.user for vote in bench.visit.votes}
    colleagues, pending = tuple(seat.user for seat in holders if seat.user in voters), len(yet_to_vote) - 1
    # Leaving must not put the quorum out of reach, nor leave an escalated step with nobody.
    if colleagues and (pending or not bench.visit.escalated) and poll.verdict(run, bench.visit, pending) != "rejected":
        _drop(run, task)
        return colleagues
    return None


def _drop(run: Run, task: Task) -> None:
    token = run.token_of(task)
    moves.cancel(run, [*dependants(run, [task]), task], "handover")
    poll.settle(run, token)
