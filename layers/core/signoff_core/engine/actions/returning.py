"""`return`."""

from signoff_core.engine import moves
from signoff_core.engine.actions import deciding
from signoff_core.engine.actions.command import Act, TaskAction
from signoff_core.engine.events.tasks import TaskReturned, about
from signoff_core.engine.people.assigner import lineage
from signoff_core.engine.run import Run
from signoff_core.engine.state import Task
from signoff_core.engine.visits import Visit
from signoff_core.model.errors import InvalidArgument, SignoffError
from signoff_core.model.messages import msg


def targets(run: Run, task: Task) -> dict[str, Visit]:
    """The start and the earlier, unsealed human approvals on the path, in the order in which they were passed."""
    process, state = run.process, run.state
    earlier = reversed(list(state.path(state.visit(task.visit).parent)))
    return {
        visit.node: visit
        for visit in earlier
        if not visit.sealed
        and (process.nodes[visit.node].is_human_approval or (visit.node == process.start.id and state.header.starter))
    }


def _return(run: Run, task: Task, act: Act) -> None:
    offered, token = targets(run, task), run.token_of(task)
    if act.target not in offered:
        message = msg("task.bad_return", step=run.process.nodes.get(act.target, act.target), offered=", ".join(offered))
        raise InvalidArgument(message, return_targets=list(offered))
    deciding.require_comment(run, task, act)
    for each in lineage(run, task):
        run.emit(TaskReturned(**about(each, act.actor, act.comment), target=act.target))
    moves.go_back(run, token, offered[act.target], "return", act.actor)


def _nowhere(run: Run, task: Task) -> SignoffError | None:
    return None if targets(run, task) else InvalidArgument(msg("task.no_return"))


RETURN = TaskAction(_return, needs=("target",), obstacle=_nowhere)
