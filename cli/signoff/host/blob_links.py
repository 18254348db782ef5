"""Serves the signed links of file blobs, as S3 serves its own."""

from collections.abc import Mapping
from io import BytesIO

from multipart import MultipartError, MultipartParser, parse_options_header

from signoff.host.gateway import Reply, refusal
from signoff_core.adapters.embedded.blobs import FileBlobs, Permit
from signoff_core.model.downloads import attachment
from signoff_core.model.errors import InvalidArgument, NotFound, PermissionDenied
from signoff_core.model.messages import msg


def follow_link(blobs: FileBlobs, method: str, path: str, headers: Mapping[str, str], body: bytes) -> Reply:
    permit = blobs.permit(method, path)
    if permit is None:
        reply = refusal(PermissionDenied(msg("host.link_expired")))
    elif permit.method == "GET":
        reply = _download(blobs, permit)
    else:
        reply = _upload(blobs, permit, headers.get("content-type", ""), body)
    # The link is the whole credential, so a page may use it under any name of this host.
    reply.headers["access-control-allow-origin"] = "*"
    return reply


def _download(blobs: FileBlobs, permit: Permit) -> Reply:
    content = blobs.get(permit.key)
    if content is None:
        return refusal(NotFound(msg("host.no_file")))
    headers = {
        "content-type": "application/octet-stream",
        "content-disposition": attachment(permit.filename),
        "x-content-type-options": "nosniff",
    }
    return Reply(200, headers, content)


def _upload(blobs: FileBlobs, permit: Permit, content_type: str, body: bytes) -> Reply:
    boundary = parse_options_header(content_type)[1].get("boundary", "")
    try:
        parts = MultipartParser(BytesIO(body), boundary, spool_limit=len(body), memory_limit=len(body)).parts()
    except MultipartError:
        parts = []
    files = [part for part in parts if part.name == "file"]
    if len(files) != 1:
        return refusal(InvalidArgument(msg("host.one_file")))
    if files[0].size > permit.most_bytes:
        return refusal(InvalidArgument(msg("host.file_too_large", most=permit.most_bytes)))
    blobs.put(permit.key, files[0].raw)
    return Reply(204, {}, b"")
