"""A data directory as one small file: the database as SQL, the blobs, the key, and notes on what is in them."""

import sqlite3
from contextlib import closing
from pathlib import Path
from zipfile import ZIP_LZMA, ZipFile

from signoff.host.clock import SettableClock
from signoff.host.installation import Installation
from signoff_core.adapters.embedded import BLOB_FOLDER, DATABASE_FILE, KEY_FILE, embedded_runtime
from signoff_core.model import exact
from signoff_core.ports.runtime import Config
from tests.support.site import Site

RELEASES = Path(__file__).with_name("releases")
CONFIG = Config(allow_private_webhooks=True, mail_from="signoff@example.com")


def pack(directory, notes, target):
    with ZipFile(target, "w", ZIP_LZMA) as packed, closing(sqlite3.connect(directory / DATABASE_FILE)) as database:
        packed.writestr("notes.json", exact.dumps(notes))
        packed.writestr("database.sql", "\n".join(database.iterdump()))
        packed.write(directory / KEY_FILE, KEY_FILE)
        for blob in sorted((directory / BLOB_FOLDER).rglob("*")):
            if blob.is_file():
                packed.write(blob, blob.relative_to(directory))


def unpack(source, directory):
    """Gives a site at the moment of packing, which calls with the token of that time, and the notes."""
    with ZipFile(source) as packed:
        packed.extractall(directory)
    with closing(sqlite3.connect(directory / "signoff.db")) as database:
        database.executescript((directory / "database.sql").read_text(encoding="utf-8"))
    notes = exact.loads((directory / "notes.json").read_bytes())
    host = Installation(embedded_runtime(directory, CONFIG, SettableClock(notes["now"])))
    return Site(host, token=notes["token"]), notes
