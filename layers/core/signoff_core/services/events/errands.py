"""The errands that tell the outside. Each may run more than once, and commits for itself."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from signoff_core.services.events import deliveries, mail
from signoff_core.store.session import Session

HANDLERS: dict[type[Struct], Callable[[Session, Any], None]] = {
    deliveries.Deliver: deliveries.deliver,
    mail.Notify: mail.notify,
}
