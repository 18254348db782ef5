"""The headers that make a browser save a blob and never show it."""

from urllib.parse import quote

DOWNLOAD_TYPE = "application/octet-stream"


def content_disposition(filename: str) -> str:
    return f"attachment; filename*=UTF-8''{quote(filename, safe='')}"
