"""`wf-condition`, `wf-exclusive` and `wf-parallel`. Joining is part of arriving: see `flow`."""

from signoff_core.engine import moves
from signoff_core.engine.run import Failure, Run
from signoff_core.engine.state import Token
from signoff_core.model import limits
from signoff_core.model.messages import msg
from signoff_core.process.nodes import Choice, Parallel


def choose(run: Run, token: Token, _: Choice) -> None:
    edge = run.branch_at(run.node_at(token))
    if edge is None:
        raise Failure("NO_BRANCH", msg("incident.no_branch"))
    moves.leave(run, token, [edge])


def fork(run: Run, token: Token, _: Parallel) -> None:
    edges = run.node_at(token).outgoing
    if len(run.state.tokens) - 1 + len(edges) > limits.LIVE_TOKENS:
        raise Failure("TOO_MANY_TOKENS", msg("incident.too_many_branches", most=limits.LIVE_TOKENS))
    moves.leave(run, token, edges)
