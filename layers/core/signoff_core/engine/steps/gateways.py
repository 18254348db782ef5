"""`wf-condition`, `wf-exclusive` and `wf-parallel`. Joining is part of arriving: see `flow`."""

from signoff_core.engine import moves
from signoff_core.engine.run import Failure, Run
from signoff_core.engine.state import Token
from signoff_core.model import limits


def choose(run: Run, token: Token) -> None:
    edge = run.branch_at(run.node_at(token))
    if edge is None:
        raise Failure("NO_BRANCH", "No branch's condition holds, and the gateway has no default edge")
    moves.leave(run, token, [edge])


def fork(run: Run, token: Token) -> None:
    edges = run.node_at(token).outgoing
    if len(run.state.tokens) - 1 + len(edges) > limits.LIVE_TOKENS:
        raise Failure("TOO_MANY_TOKENS", f"The fork passes the limit of {limits.LIVE_TOKENS} branches at once")
    moves.leave(run, token, edges)
