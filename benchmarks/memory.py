"""The peak memory of functions at the stated limits, each in a process of its own. Linux only."""

import io
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks import fresh_function, workload
from benchmarks.figures import Figure
from benchmarks.ours import Signoff
from signoff.host.gateway import http_event
from signoff_core.model import exact, limits
from signoff_core.model.exact import Json

_BUDGET_MB = 200
_BACKTESTED = 10_000

Scene = tuple[str, tuple[str, Any], int]
"""What it shows; the function and its event; the status that it must answer."""


def measure(directory: Path) -> Iterator[Figure]:
    ours = Signoff(directory)
    for scenes in (_definitions, _requests, _jobs):
        for name, (function, event), status in scenes(ours):
            used = fresh_function.call(fresh_function.function(function), event, directory, status=status)
            shown, budget = f"{used.megabytes:.0f} MB, {used.seconds:.1f} s", f"at most {_BUDGET_MB} MB"
            yield Figure(f"Peak memory: {name}", shown, "", "", budget, used.megabytes <= _BUDGET_MB)


def _event(ours: Signoff, method: str, path: str, body: Json = None, user: str | None = None) -> tuple[str, Any]:
    return http_event(method, path, ours.api.headers(user), b"" if body is None else exact.dumps(body), 0)


def _definitions(ours: Signoff) -> Iterator[Scene]:
    ours.api.call("POST", "/v1/workflow-definitions", {"name": "largest"})
    body = {"version": "1", "reason": "benchmark", "specification": workload.specification(2000)}
    yield "publishing 2,000 steps", _event(ours, "POST", "/v1/workflow-definitions/largest/versions", body), 201
    users = [{"id": f"u{n}", "name": f"User {n}", "roles": [f"half{n % 2}"]} for n in range(limits.DIRECTORY_RECORDS)]
    yield "importing 1,000 people", _event(ours, "POST", "/v1/directory/import", {"users": users}), 200
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr("checksums.sha256", "")
        zipped.writestr("manifest.json", "[" + "[]," * (19 * 1024 * 1024 // 3) + "[]]")
    part = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.zip"\r\n\r\n'
    headers = ours.api.headers() | {"content-type": "multipart/form-data; boundary=b"}
    upload = http_event(
        "POST", "/api/workflow-package-inspections", headers, part + archive.getvalue() + b"\r\n--b--\r\n", 0
    )
    yield "refusing a package that unpacks to 19 MiB", upload, 422


def _requests(ours: Signoff) -> Iterator[Scene]:
    api = ours.api
    # Small objects take the most memory for their size.
    largest = {"rows": [{"a": n} for n in range(limits.DATA_BYTES // 12)]}
    api.publish("everyone", workload.line({"assigneeRule": "role:half0", "approvalMode": "countersign"}))
    instance = api.start(largest, "everyone")
    task, path = instance["tasks"][0], f"/v1/instances/{instance['id']}"
    vote = _event(ours, "POST", f"/v1/tasks/{task['id']}/approve", {}, task["assignee"])
    yield "one vote of 500, with 128 KiB of data", vote, 200
    yield "its evidence", _event(ours, "GET", f"{path}/evidence"), 200
    edited = f"/v1/instances/{workload.edit_large_table(api)}/evidence"
    yield "evidence of 120 edits of a 115 KB table", _event(ours, "GET", edited), 303
    yield "the same as a page", _event(ours, "GET", f"{edited}?format=html"), 303
    upload = api.call("POST", f"{path}/attachments", {"name": "scan.pdf", "size": limits.ATTACHMENT_BYTES})
    namespace = api.call("GET", "/v1/me")["namespace_id"]
    ours.host.runtime.blobs.put(f"{namespace}/uploads/{upload['id']}", b"x" * limits.ATTACHMENT_BYTES)
    yield "attaching 25 MiB", _event(ours, "POST", f"{path}/attachments/{upload['id']}/complete"), 200
    for _ in range(limits.PAGE_ITEMS):
        api.start(largest)
    yield "listing requests of 128 KiB", _event(ours, "GET", "/v1/instances?limit=100"), 200


def _jobs(ours: Signoff) -> Iterator[Scene]:
    ours.api.publish("past", workload.specification())
    for _ in range(_BACKTESTED):
        ours.run(workload.data(), "past")
    request = {"kind": "backtest", "definition": "past", "specification": workload.specification(4)}
    job = ours.api.call("POST", "/v1/jobs", request)["job"]
    namespace = ours.api.call("GET", "/v1/me")["namespace_id"]
    reference = {"namespace": namespace, "id": job["id"], "kind": "backtest", "run": 1}
    yield f"back-testing {_BACKTESTED:,} requests", ("jobs", reference), 200
    if (counts := ours.api.call("GET", f"/v1/jobs/{job['id']}")["counts"]) != {"different": _BACKTESTED}:
        raise RuntimeError(f"The back-test counted {counts}")
