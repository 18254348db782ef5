"""Telling colleagues where Signoff is. An invitation holds no secret and lets nobody in."""

from urllib.parse import urlencode

from msgspec import Struct

from signoff_core.model.errors import StateConflict
from signoff_core.model.messages import msg
from signoff_core.ports.messaging import Mail
from signoff_core.services.auth import namespaces
from signoff_core.services.common import audit
from signoff_core.services.common.call import Call
from signoff_core.services.common.runner import command
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.services.notifications.wording import language_of, word
from signoff_core.store.session import Session
from signoff_core.wire.sessions import InvitationRequest


class MailInvitation(Struct, frozen=True, tag="invitation", tag_field="kind"):
    id: str
    user_id: str
    inviter: str | None


@command("invitation.send")
def invite(call: Call, body: InvitationRequest) -> list[str]:
    session = call.session
    if not session.runtime.config.mail_from:
        raise StateConflict(msg("session.no_mail"))
    invited = [
        user.id
        for user in DirectoryReader(session).users(sorted(set(body.users))).values()
        if user.active and user.email
    ]
    inviter = call.caller.user.name if call.caller.user else None
    for number, user_id in enumerate(invited):
        effect = MailInvitation(f"invitation-{call.request_id}-{number}", user_id, inviter)
        session.dispatch(effect.id, effect, receiver="mail")
    audit.record(call, "session", "invite", None, users=invited)
    return invited


def send(session: Session, effect: MailInvitation) -> None:
    user = DirectoryReader(session).user(effect.user_id)
    if user is None or not user.active or not user.email:
        return
    name = next(each.name for each in namespaces.every(session.runtime) if each.id == session.namespace)
    query = "" if name == "default" else "?" + urlencode({"namespace": name})
    language, link = language_of(user), f"{session.runtime.config.console_url.rstrip('/')}/{query}"
    inviter = effect.inviter or word("administrator", language)
    text = word("invitation", language).format(name=user.name, inviter=inviter, link=link)
    session.runtime.mailer.send(Mail(effect.id, user.email, word("invitation_subject", language), text))
