"""Evidence files, many in one zip file."""

import re
import shutil
from collections.abc import Iterable
from io import BytesIO
from tempfile import TemporaryFile
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from signoff_core.services.common.call import Call
from signoff_core.services.evidence import exporting
from signoff_core.services.instances.views import Opened


class Part:
    """A part is itself a zip file."""

    def __init__(self, call: Call) -> None:
        self._call, self._content = call, BytesIO()
        self._zip = ZipFile(self._content, "w")

    @property
    def size(self) -> int:
        return self._content.tell()

    def add(self, opened: Opened) -> None:
        call, header = self._call, opened.instance.state.header
        bundle = opened.bundle or exporting.visible_bundle(call, header.id)
        with TemporaryFile() as file:
            exporting.write_signed(
                call.session, bundle, call.caller.user_id, file, exporting.linker(call, bundle.state)
            )
            file.seek(0)
            name = re.sub(r"[^\w-]+", "_", header.number)
            with self._zip.open(f"{name}.{header.id}.json", "w") as member:
                shutil.copyfileobj(file, member)

    def content(self) -> bytes:
        self._zip.close()
        return self._content.getvalue()


def join(file: IO[bytes], parts: Iterable[bytes]) -> None:
    with ZipFile(file, "w", ZIP_DEFLATED) as whole:
        for content in parts:
            with ZipFile(BytesIO(content)) as part:
                for name in part.namelist():
                    whole.writestr(name, part.read(name))
