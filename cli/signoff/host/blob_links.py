"""Serves the signed links of file blobs, as S3 serves its own."""

from collections.abc import Mapping
from io import BytesIO

from python_multipart import parse_form
from python_multipart.multipart import File

from signoff.host.gateway import Reply, refusal
from signoff_core.model.downloads import attachment
from signoff_core.adapters.embedded.blobs import FileBlobs, Permit
from signoff_core.model.errors import InvalidArgument, NotFound, PermissionDenied


def follow_link(blobs: FileBlobs, method: str, path: str, headers: Mapping[str, str], body: bytes) -> Reply:
    permit = blobs.permit(method, path)
    if permit is None:
        reply = refusal(PermissionDenied("This link has expired or was altered"))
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
        return refusal(NotFound("The file is not there"))
    headers = {
        "content-type": "application/octet-stream",
        "content-disposition": attachment(permit.filename),
        "x-content-type-options": "nosniff",
    }
    return Reply(200, headers, content)


def _upload(blobs: FileBlobs, permit: Permit, content_type: str, body: bytes) -> Reply:
    files: list[File] = []
    try:
        parse_form({"Content-Type": content_type.encode()}, BytesIO(body), None, files.append)
    except ValueError:
        files.clear()
    if [file.field_name for file in files] != [b"file"]:
        return refusal(InvalidArgument("Send a multipart form with one file, in the field `file`"))
    with files[0].file_object as content:
        if files[0].size > permit.most_bytes:
            return refusal(InvalidArgument(f"This link takes a file of at most {permit.most_bytes} bytes"))
        content.seek(0)
        blobs.put(permit.key, content.read())
    return Reply(204, {}, b"")
