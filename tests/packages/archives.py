"""Packages made by the format's own rules, with room to break each one."""

import hashlib
import io
import json
import uuid
import zipfile
from concurrent.futures import ThreadPoolExecutor

from signoff_core.model import exact
from signoff_core.packages.canonical import canonical
from tests.support.graphs import Graph

INSPECTIONS = "/api/workflow-package-inspections"
IMPORTS = "/api/workflow-package-imports"
PATH = "workflows/leave.json"
BOUNDARY = "a-boundary-that-no-test-file-holds"


def sha(content):
    return hashlib.sha256(content).hexdigest()


def drawing(approver="ann"):
    return Graph().approval("A", approver).line().drawing()


def files(graph=None, *, payload=None, item=None, manifest=None, raw_payload=None, raw_manifest=None):
    """The three entries. The hashes are right unless an argument replaces them."""
    graph = drawing() if graph is None else graph
    text = graph if isinstance(graph, str) else canonical(exact.dumps(graph).decode())
    stated = {"id": "leave", "name": "Leave", "version": 7, "graph_json": text, "enabled": True, **(payload or {})}
    content = raw_payload or json.dumps(stated, separators=(",", ":")).encode()
    entry = {
        "type": "workflow",
        "path": PATH,
        "source_id": stated["id"],
        "source_revision": stated["version"],
        "content_hash": f"sha256:{sha(content)}",
        "graph_hash": f"sha256:{sha(text.encode())}",
        **(item or {}),
    }
    index = {
        "package_format": "cyberstrikeai.workflow-package",
        "format_version": "1.0",
        "package_id": "pkg_1",
        "created_at": "2026-01-02T03:04:05Z",
        "items": [entry],
        **(manifest or {}),
    }
    listed = raw_manifest or json.dumps(index).encode()
    checksums = f"{sha(listed)}  manifest.json\n{sha(content)}  {PATH}\n".encode()
    return {"checksums.sha256": checksums, "manifest.json": listed, PATH: content}


def zipped(entries, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in entries.items() if isinstance(entries, dict) else entries:
            archive.writestr(name, content)
    return buffer.getvalue()


def package(graph=None, **changes):
    return zipped(files(graph, **changes))


def unzipped(archive):
    with zipfile.ZipFile(io.BytesIO(archive)) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def upload(caller, archive, field="file"):
    head = f'--{BOUNDARY}\r\nContent-Disposition: form-data; name="{field}"; filename="x.csapkg.zip"\r\n\r\n'
    body = head.encode() + archive + f"\r\n--{BOUNDARY}--\r\n".encode()
    return caller.post(INSPECTIONS, body, headers={"Content-Type": f"multipart/form-data; boundary={BOUNDARY}"})


def inspect(caller, archive):
    answer = upload(caller, archive)
    assert answer.status == 201, answer.content
    return answer.json["inspection"]


def apply(caller, inspection, action="create", new_id="", confirm=False, key=None):
    resolution = {"action": action, "new_workflow_id": new_id}
    body = {"inspection_id": inspection["id"], "resolution": resolution, "confirm_overwrite": confirm}
    return caller.post(IMPORTS, body, key=key or str(uuid.uuid4()))


def bring_in(caller, archive, action="create", **options):
    answer = apply(caller, inspect(caller, archive), action, **options)
    assert answer.status == 201, answer.content
    return answer.json["import"]


def export(caller, key="leave", query=""):
    answer = caller.get(f"/api/workflows/{key}/package{query}")
    assert answer.status == 200, answer.content
    return answer.content


def design(caller, key="leave"):
    return caller.get(f"/workflow-definitions/{key}").data


def race(site, inspection, actions):
    """The answers of imports that start together, winners first."""
    with ThreadPoolExecutor(len(actions)) as pool:
        answers = pool.map(lambda options: apply(site, inspection, **options), actions)
    return sorted(answers, key=lambda answer: answer.status)
