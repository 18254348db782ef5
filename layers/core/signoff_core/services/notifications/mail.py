"""The mail channel."""

from functools import cache, partial
from typing import TYPE_CHECKING

from signoff_core.model.people import User
from signoff_core.ports.messaging import Mail
from signoff_core.services.notifications import letters
from signoff_core.services.notifications.letters import Letter
from signoff_core.services.notifications.wording import word
from signoff_core.store.session import Session

if TYPE_CHECKING:
    from jinja2 import Environment


class MailChannel:
    def is_on(self, session: Session) -> bool:
        return bool(session.runtime.config.mail_from)

    def send(self, session: Session, user: User, letter: Letter) -> None:
        values = {
            "name": user.name,
            "letter": letter,
            "word": partial(word, language=letter.language),
            "settings": letters.link(session, "notifications"),
        }
        text, html = (_templates().get_template(f"letter.{kind}").render(values) for kind in ("txt", "html"))
        session.runtime.mailer.send(Mail(letter.id, user.email or "", letter.subject, text, html))


@cache
def _templates() -> "Environment":
    # Slow to import, and the relay, which only asks whether mail is on, does not need it.
    from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

    return Environment(
        loader=PackageLoader(__package__, "templates"),
        autoescape=select_autoescape(),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
