"""`wf-cc`."""

from collections.abc import Iterable

from signoff_core.engine import moves
from signoff_core.engine.events.lifecycle import InstanceCopied
from signoff_core.engine.people import rules
from signoff_core.engine.run import Run
from signoff_core.engine.state import Seat, Token
from signoff_core.process.nodes import Copy


def perform(run: Run, token: Token, settings: Copy) -> None:
    send(run, token, rules.resolve(run, run.node_at(token).id, settings.recipients))


def send(run: Run, token: Token, recipients: Iterable[Seat]) -> None:
    for seat in recipients:
        run.emit(InstanceCopied(node_id=run.node_at(token).id, user=seat.user, rule=seat.rule))
    moves.go_on(run, token)
