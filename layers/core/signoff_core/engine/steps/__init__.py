"""What each kind of node does when a token arrives."""

from typing import assert_never

from signoff_core.engine.run import Run
from signoff_core.engine.state import Token
from signoff_core.engine.steps import approval, copy, end, gateways, start, subprocess, timer, work
from signoff_core.process import nodes


def perform(run: Run, token: Token) -> None:
    """Run the step at which the token rests. Retrying an incident runs it again, at the same visit."""
    match settings := run.node_at(token).data:
        case nodes.Start():
            start.perform(run, token)
        case nodes.End():
            end.perform(run, token, settings)
        case nodes.Approval():
            approval.perform(run, token, settings)
        case nodes.Copy():
            copy.perform(run, token, settings)
        case nodes.Choice():
            gateways.choose(run, token)
        case nodes.Parallel():
            gateways.fork(run, token)
        case nodes.Timer():
            timer.perform(run, token, settings)
        case nodes.Subprocess():
            subprocess.perform(run, token, settings)
        case nodes.Work():
            work.perform(run, token, settings)
        case _:
            assert_never(settings)
