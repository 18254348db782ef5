"""The ports and settings of one installation."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import msgspec
from msgspec import Struct

from signoff_core.ports.blobs import Blobs
from signoff_core.ports.messaging import EventBus, JobRunner, Mailer, OutboundQueue, Scheduler, StepQueue
from signoff_core.ports.table import WRITE_UNIT_BYTES, Table
from signoff_core.ports.vault import Vault


class Config(Struct, frozen=True):
    """Each is read from the variable `SIGNOFF_<NAME>`; an empty one is unset."""

    max_definitions: int = 100
    max_versions: int = 100
    retention_days: int = 365
    console_url: str = ""
    """Where links in mail point."""
    mail_from: str = ""
    """With no sender, no mail is sent."""
    allow_private_webhooks: bool = False
    oidc_issuers: str = "[]"
    """A JSON list of the trusted OpenID Connect issuers."""

    @classmethod
    def from_environment(cls, environment: Mapping[str, str]) -> "Config":
        stated = {name: environment.get(f"SIGNOFF_{name.upper()}") for name in cls.__struct_fields__}
        return msgspec.convert({name: value for name, value in stated.items() if value}, cls, strict=False)


@dataclass(frozen=True, eq=False)
class Runtime:
    table: Table
    blobs: Blobs
    scheduler: Scheduler
    steps: StepQueue
    outbound: OutboundQueue
    bus: EventBus | None
    """None on one machine, where other programs hear of events by webhook."""
    jobs: JobRunner
    mailer: Mailer
    vault: Vault
    clock: Callable[[], int]
    """Milliseconds since the epoch."""
    pause: Callable[[float], None]
    """Waits that many seconds before a retry."""
    config: Config
    is_writable: Callable[[], bool] = field(default=lambda: True, kw_only=True)
    """False while the store has no room."""
    compresses_above: int = field(default=WRITE_UNIT_BYTES, kw_only=True)
    """The size in bytes up to which compressing an item gains nothing."""
    defers_rows: bool = field(default=True, kw_only=True)
    """Whether list rows that may lag are left to the relay, because a transaction would double their price."""
