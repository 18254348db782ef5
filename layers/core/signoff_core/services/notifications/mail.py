"""The mail channel."""

from signoff_core.model.people import User
from signoff_core.ports.messaging import Mail
from signoff_core.services.notifications.channel import Notification
from signoff_core.store.session import Session

_NEW_TASK = ("To do", "This request is waiting for you:")
_WORDING = {
    "task.created": _NEW_TASK,
    "task.opened": _NEW_TASK,
    "task.reminded": ("Overdue", "Your task on this request is overdue:"),
    "task.urged": ("Urgent", "You are asked to deal with this request soon:"),
    "instance.copied": ("For your information", "This request was copied to you. You need not act on it:"),
}


class MailChannel:
    def is_on(self, session: Session) -> bool:
        return bool(session.runtime.config.mail_from)

    def reaches(self, user: User) -> bool:
        return bool(user.email)

    def send(self, session: Session, notification: Notification) -> None:
        user, header = notification.recipient, notification.state.header
        (label, sentence), title = (
            _WORDING[notification.event_type],
            " ".join(f"{header.title} ({header.number})".split()),
        )
        paragraphs = [f"{user.name},", sentence, title]
        if console := session.runtime.config.console_url.rstrip("/"):
            page = f"tasks/{notification.task_id}" if notification.task_id else f"requests/{header.id}"
            paragraphs.append(f"{console}/#/{page}")
        text = "\n\n".join(paragraphs) + "\n"
        session.runtime.mailer.send(Mail(notification.event_id, user.email or "", f"{label}: {title}", text))
