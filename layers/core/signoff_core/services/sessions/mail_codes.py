"""Signing in with a mailed code. No reply tells whether an address is known."""

import hmac
import secrets

from msgspec import Struct
from msgspec.structs import replace

from signoff_core.model.errors import Unauthenticated
from signoff_core.model.messages import msg
from signoff_core.model.people import User
from signoff_core.model.times import MINUTE
from signoff_core.ports.messaging import Mail
from signoff_core.services.auth import cookies
from signoff_core.services.common.call import PublicCall, SignInProof
from signoff_core.services.common.runner import repeatable
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.services.notifications.wording import language_of, word
from signoff_core.services.sessions import addresses, lifecycle, settings
from signoff_core.services.sessions.repository import MAIL_CODES, MailCode
from signoff_core.store.session import Session
from signoff_core.wire.sessions import MailCodeConfirmation, MailCodeRequest

ATTEMPTS = 5
MAILS_AN_HOUR = 5
_MINUTES = 10
_DIGITS = 8
_HOUR = 60 * MINUTE


class MailSignInCode(Struct, frozen=True, tag="sign-in-code", tag_field="kind"):
    user_id: str
    seed: str


def request(public: PublicCall, body: MailCodeRequest) -> None:
    cookies.require_own_origin(public.runtime.config, public.headers)
    session = settings.with_mail_sign_in(public.runtime, body.namespace)
    if session and (user := addresses.holder(session, body.email)):
        _issue(session, user, secrets.token_hex(16))


def confirm(public: PublicCall, body: MailCodeConfirmation) -> lifecycle.Begun:
    cookies.require_own_origin(public.runtime.config, public.headers)
    session = settings.with_mail_sign_in(public.runtime, body.namespace)
    user = addresses.holder(session, body.email) if session else None
    if not (session and user and _redeem(session, user, "".join(body.code.split()))):
        raise Unauthenticated(msg("session.wrong_code"), field="code")
    return lifecycle.begin(lifecycle.as_person(public, session, user.id), SignInProof("mail", session.now))


def send(session: Session, effect: MailSignInCode) -> None:
    """A mail that fails is tried again for as long as its code would work."""
    user = DirectoryReader(session).user(effect.user_id)
    stored = _usable(session, user) if user and user.active else None
    if user and stored and stored.seed == effect.seed:
        language = language_of(user)
        text = word("code", language).format(name=user.name, code=_code(session, stored), minutes=_MINUTES)
        session.runtime.mailer.send(Mail(f"code-{effect.seed}", user.email or "", word("code_subject", language), text))


@repeatable
def _issue(session: Session, user: User, seed: str) -> None:
    """Past the limit nothing changes, so the latest code that was sent still works."""
    earlier = MAIL_CODES.get(session, user.id)
    sent_at = tuple(at for at in earlier.sent_at if at > session.now - _HOUR) if earlier else ()
    if len(sent_at) < MAILS_AN_HOUR and not (earlier and earlier.seed == seed):
        expires_at = session.now + _MINUTES * MINUTE
        code = MailCode(seed, addresses.digest(user.email), expires_at, ATTEMPTS, (*sent_at, session.now))
        MAIL_CODES.save(session, code, user.id, expires=session.now + _HOUR)
        # A receiver of its own keeps codes from waiting behind a backlog of other mail.
        session.dispatch(f"code|{seed}", MailSignInCode(user.id, seed), receiver="sign-in")


@repeatable
def _redeem(session: Session, user: User, typed: str) -> bool:
    """Every attempt is counted by a conditional write before it is answered, so guesses in parallel gain nothing."""
    stored = _usable(session, user)
    if stored is None:
        return False
    is_right = hmac.compare_digest(typed.encode(), _code(session, stored).encode())
    left = 0 if is_right else stored.attempts_left - 1
    MAIL_CODES.save(session, replace(stored, attempts_left=left), user.id, expires=session.now + _HOUR)
    return is_right


def _usable(session: Session, user: User) -> MailCode | None:
    stored = MAIL_CODES.get(session, user.id)
    if stored is None or stored.address != addresses.digest(user.email):
        return None
    return stored if stored.attempts_left and stored.expires_at > session.now else None


def _code(session: Session, stored: MailCode) -> str:
    number = int.from_bytes(hmac.digest(session.runtime.vault.key("mail-codes"), stored.seed.encode(), "sha256"))
    return f"{number % 10**_DIGITS:0{_DIGITS}}"
