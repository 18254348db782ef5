"""Headers of a download."""

from urllib.parse import quote


def attachment(filename: str) -> str:
    """A Content-Disposition value in which any filename stays a filename."""
    encoded = quote(filename, safe="")
    plain = f'attachment; filename="{encoded}"'
    return plain if encoded == filename else f"{plain}; filename*=UTF-8''{encoded}"
