"""`signoff doctor`: what is wrong with an installation's settings and stored data."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from difflib import get_close_matches
from pathlib import Path
from typing import cast

from signoff.host.errors import HostError
from signoff.host.settings import KNOWN_VARIABLES, read_settings
from signoff.host.stack import stack_runtime
from signoff_core.adapters.aws.table import DynamoTable
from signoff_core.adapters.embedded import DATABASE_FILE, embedded_runtime
from signoff_core.adapters.embedded.mail import SmtpMailer
from signoff_core.adapters.embedded.table import SqliteTable
from signoff_core.model.errors import SignoffError
from signoff_core.services.auth import issuers
from signoff_core.services.delivery.doctor import Fault, examine


def examine_directory(directory: Path, *, repair: bool) -> Iterator[Fault]:
    if not (directory / DATABASE_FILE).is_file():
        raise HostError(f"{directory} holds no Signoff data. Name the data directory with --data")
    yield from _settings()
    with closing(sqlite3.connect(directory / DATABASE_FILE)) as database:
        findings = [row[0] for row in database.execute("PRAGMA quick_check")]
    yield from (Fault(DATABASE_FILE, finding) for finding in findings if finding != "ok")
    with closing(SqliteTable(directory / DATABASE_FILE)) as table:
        runtime = embedded_runtime(directory, table=table)
        if not runtime.is_writable():
            yield Fault(str(directory), "the disk is full")
        yield from examine(runtime, table.every_item(), repair=repair)


def examine_stack(stack: str, region: str | None, *, repair: bool) -> Iterator[Fault]:
    runtime = stack_runtime(stack, region)
    yield from examine(runtime, cast(DynamoTable, runtime.table).every_item(), repair=repair)


def _settings() -> Iterator[Fault]:
    try:
        settings = read_settings(os.environ, "")
        issuers.configured(settings.config)
        if settings.smtp_url:
            SmtpMailer(settings.smtp_url, settings.config.mail_from)
    except (HostError, SignoffError, ValueError) as error:
        yield Fault("settings", str(error))
    for name in sorted(name for name in os.environ if name.startswith("SIGNOFF_") and name not in KNOWN_VARIABLES):
        likely = get_close_matches(name, KNOWN_VARIABLES, 1)
        yield Fault("settings", f"{name} is not a setting" + (f". Did you mean {likely[0]}?" if likely else ""))
