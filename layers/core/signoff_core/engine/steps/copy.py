"""`wf-cc`."""

from collections.abc import Iterable

from signoff_core.engine import moves
from signoff_core.engine.events.lifecycle import InstanceCopied
from signoff_core.engine.people import staffing
from signoff_core.engine.run import Run
from signoff_core.engine.state import Token
from signoff_core.engine.visits import Candidate
from signoff_core.process.nodes import Copy


def perform(run: Run, token: Token, settings: Copy) -> None:
    send(run, token, staffing.candidates(run, run.node_at(token).id, settings.recipients))


def send(run: Run, token: Token, recipients: Iterable[Candidate]) -> None:
    for recipient in recipients:
        run.emit(InstanceCopied(node_id=run.node_at(token).id, user=recipient.user, rule=recipient.rule))
    moves.go_on(run, token)
