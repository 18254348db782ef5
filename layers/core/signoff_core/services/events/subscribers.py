"""From one command's announcement to an errand for each webhook delivery and each mail."""

from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.services.events import deliveries, mail, registry
from signoff_core.services.events.payloads import event_id, public_events
from signoff_core.store.outbox import Announcement
from signoff_core.store.session import Session


def fan_out(session: Session, announcement: Announcement) -> None:
    if webhooks := registry.load(session).values():
        for event in public_events(session.namespace, announcement):
            for webhook in webhooks:
                if webhook.wants(event):
                    deliveries.dispatch(session, deliveries.Deliver(webhook.id, event))
    if session.runtime.config.mail_from:
        instance_id = announcement.instance_id
        people = DirectoryReader(session).users([notice.notify for notice in announcement.notices if notice.notify])
        for notice in announcement.notices:
            if notice.notify in people and people[notice.notify].email:
                cause = event_id(instance_id, notice)
                mail.dispatch(session, mail.Notify(cause, notice.type, instance_id, notice.task_id, notice.notify))
