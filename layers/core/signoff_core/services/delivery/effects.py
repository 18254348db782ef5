"""Every kind of effect, and what carries it out. A handler may run more than once, and commits for itself."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from signoff_core.engine import effects as engine
from signoff_core.services.archive import archiving
from signoff_core.services.definitions.effects import CountExisting, IndexExisting
from signoff_core.services.delegations.rules import MoveTasks
from signoff_core.services.directory.writer import UserLeft
from signoff_core.services.exports import files
from signoff_core.services.instances.commands import absence, counting, effects
from signoff_core.services.instances.projections import deferring, search
from signoff_core.services.instances.projections.review import SettleChange
from signoff_core.services.jobs import handover, index, launching
from signoff_core.services.notifications import deliveries, notifying
from signoff_core.services.notifications.chat import cards
from signoff_core.services.packages import retention
from signoff_core.services.resources import downloads, uploads
from signoff_core.services.reviews import settling
from signoff_core.services.sessions import invitations, mail_codes
from signoff_core.store.session import Session

HANDLERS: dict[type[Struct], Callable[[Session, Any], None]] = {
    engine.FireTimer: effects.fire_timer,
    engine.Continue: effects.resume,
    engine.StartChild: effects.start_child,
    engine.CancelChild: effects.cancel_child,
    engine.ResumeParent: effects.resume_parent,
    CountExisting: counting.count_existing,
    IndexExisting: index.start_for_fields,
    search.IndexInstance: search.index_instance,
    files.DiscardExport: files.discard,
    deferring.Reconcile: deferring.reconcile,
    downloads.DiscardDownload: downloads.discard,
    uploads.DiscardUpload: uploads.discard_upload,
    uploads.DiscardFile: uploads.discard_file,
    retention.DiscardPayload: retention.discard_payload,
    retention.DiscardArchive: retention.discard_archive,
    archiving.ClearArchived: archiving.clear,
    launching.LaunchJob: launching.start_runner,
    UserLeft: handover.start_for_leaver,
    deliveries.Deliver: deliveries.deliver,
    notifying.Notify: notifying.notify,
    notifying.SendDigest: notifying.send_digest,
    cards.RedrawCards: cards.redraw,
    SettleChange: settling.settle,
    MoveTasks: absence.move_tasks,
    mail_codes.MailSignInCode: mail_codes.send,
    invitations.MailInvitation: invitations.send,
}
