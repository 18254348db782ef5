"""What is kept of an export while its file exists."""

from msgspec import Struct

from signoff_core.store.items import Items


class Export(Struct):
    parts: int = 0
    columns: dict[str, list[str]] = {}
    """By sheet, the headings met so far, in order."""


EXPORTS = Items(Export, "export|{0}")
