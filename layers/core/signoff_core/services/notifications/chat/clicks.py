"""A press of Approve or Reject in a chat. It becomes the same command as in the console."""

import re

from msgspec.structs import replace

from signoff_core.model import limits
from signoff_core.model.errors import SignoffError, Unauthenticated
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg
from signoff_core.services.common.call import Call, Idempotency, PublicCall
from signoff_core.services.common.runner import repeatable
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.services.instances.commands import acting
from signoff_core.services.instances.ids import split_id
from signoff_core.services.instances.transaction import load_run
from signoff_core.services.notifications import letters
from signoff_core.services.notifications.chat import cards
from signoff_core.services.notifications.chat.repository import CARDS, HANDLED
from signoff_core.services.notifications.chat.workspace import Click
from signoff_core.services.notifications.wording import language_of, word
from signoff_core.store.session import Session
from signoff_core.wire.notifications import ChatService
from signoff_core.wire.tasks import ActionRequest

_DECIDED = {"approve": "approved", "reject": "rejected"}


def answer(public: PublicCall, service: ChatService, namespace_id: str, body: bytes) -> JsonObject:
    """Nothing here calls the chat service, so the reply is quick. The card is drawn again from a queue."""
    session = Session(public.runtime, namespace_id)
    chat = cards.workspace(session, service) if re.fullmatch("[0-9a-f]{32}", namespace_id) else None
    if chat is None:
        raise Unauthenticated(msg("chat.bad_signature"))
    click = chat.read_callback(public.headers, body)
    if not isinstance(click, Click):
        return click
    if HANDLED.get(session, service, click.id):
        return {}
    card = CARDS.get(session, service, click.choice.task[:128], click.reference[:256])
    user = DirectoryReader(session).user(card.user_id) if card and card.account == click.account else None
    if user is None or not user.active:
        return chat.reply(word("not_yours", "en") + " " + word("not_yours", "zh"), decided=False)
    refusal = _decide(letters.call_by(session, user, public.request_id, service), click)
    session.reset()
    _finish(session, service, click, refusal)
    return chat.reply(word(refusal or _DECIDED[click.choice.action], language_of(user)), decided=not refusal)


def _decide(call: Call, click: Click) -> str:
    """Return the key of the words that say why nothing was decided, if so."""
    choice = click.choice
    run = load_run(call.session, split_id(choice.task, "task")[0])
    task = letters.open_task(run, choice.task, call.caller.person()) if run else None
    if run is None or task is None:
        return "is_closed"
    if choice.action not in letters.decisions(run, task):
        return "refused"
    body = ActionRequest(comment=click.comment[: limits.COMMENT_CHARACTERS])
    try:
        once = replace(call, idempotency=Idempotency(f"chat {click.id}", click.id))
        acting.act(once, choice.task, choice.action, body, seen_data=choice.data_seq)
    except SignoffError as error:
        if error.status >= 500:
            raise
        return {"task.comment_required": "needs_comment", "chat.changed": "changed"}.get(error.msg.id, "refused")
    return ""


@repeatable
def _finish(session: Session, service: ChatService, click: Click, refusal: str) -> None:
    """A click that was refused must not count if it is replayed once the obstacle has gone."""
    HANDLED.put(session, True, service, click.id, expires=session.now + cards.CARD_KEPT_MS)
    if refusal:
        cards.dispatch(session, cards.RedrawCards(service, click.choice.task, click.id, refusal))
