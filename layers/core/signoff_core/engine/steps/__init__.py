"""What each kind of node does when a token arrives. A new kind is a file here and an entry in the table."""

from collections.abc import Callable
from typing import Any

from signoff_core.engine.run import Run
from signoff_core.engine.state import Token
from signoff_core.engine.steps import approval, copy, end, gateways, start, subprocess, timer, work
from signoff_core.process import nodes

HANDLERS: dict[type[nodes.NodeKind], Callable[[Run, Token, Any], None]] = {
    nodes.Start: start.perform,
    nodes.End: end.perform,
    nodes.Approval: approval.perform,
    nodes.Copy: copy.perform,
    nodes.Choice: gateways.choose,
    nodes.Parallel: gateways.fork,
    nodes.Timer: timer.perform,
    nodes.Subprocess: subprocess.perform,
    nodes.Work: work.perform,
}


def perform(run: Run, token: Token) -> None:
    """Run the step at which the token rests. Retrying an incident runs it again, at the same visit."""
    settings = run.node_at(token).data
    HANDLERS[type(settings)](run, token, settings)
