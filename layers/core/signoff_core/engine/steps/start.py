"""`wf-start`."""

from signoff_core.engine import moves
from signoff_core.engine.people.assigner import TaskAssigner
from signoff_core.engine.run import Failure, Run
from signoff_core.engine.state import Token
from signoff_core.engine.visits import Candidate
from signoff_core.model.messages import msg
from signoff_core.process.nodes import Start


def perform(run: Run, token: Token, _: Start) -> None:
    visit = run.state.visit(token.visit)
    if not visit.returned:
        moves.go_on(run, token)
        return
    starter = run.user(run.state.header.starter)
    if starter is None or not starter.active:
        raise Failure("NO_ASSIGNEE", msg("incident.no_starter"))
    TaskAssigner(run, visit).assign([Candidate(starter.id, "starter")], kind="resubmit")
