"""The secret key in a file, which is made when it is first needed."""

import os
import secrets
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from signoff_core.adapters.embedded.files import UNFINISHED_SUFFIX, write_durably
from signoff_core.ports.table import StoreFault
from signoff_core.ports.vault import derived

_SHORTEST = 32


class FileVault:
    def __init__(self, file: Path) -> None:
        self._file = file

    def key(self, purpose: str) -> bytes:
        return derived(self._secret, purpose)

    @cached_property
    def _secret(self) -> str:
        try:
            if not self._file.exists():
                self._create()
            secret = self._file.read_text().strip()
        except (OSError, UnicodeError) as error:
            raise StoreFault(f"the secret key cannot be read: {error}") from error
        if len(secret) < _SHORTEST:
            raise StoreFault(f"{self._file} holds fewer than {_SHORTEST} characters")
        return secret

    def _create(self) -> None:
        """A link never replaces a file, so two processes that race end up with the same key."""
        with TemporaryDirectory(UNFINISHED_SUFFIX, dir=self._file.parent) as scratch, suppress(FileExistsError):
            write_durably(Path(scratch, "key"), secrets.token_hex(32).encode())
            os.link(Path(scratch, "key"), self._file)
