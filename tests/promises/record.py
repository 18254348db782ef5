"""`python -m tests.promises.record` writes this version's fixtures into `releases/`.

Run it when releasing. A released version's folder never changes again. Its tokens and keys open nothing but itself.
"""

import gzip
import json
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.api import transfers
from tests.api.calls import valid_calls
from tests.api.fixtures import furnish
from tests.promises import stored, surface, waits
from tests.support.site import Site


@transfers.offline()
def record(release, directory):
    site = Site.open(directory, stored.CONFIG)
    ids = furnish(site)
    requests = waits.ended(site) | waits.for_people(site) | waits.for_machines(site) | waits.on_a_record(site)
    requests |= waits.under_rules(site)
    ids.finished = requests["finished"]
    receipt = {"definition": "single", "input": waits.DATA}
    requests["receipt"] = site.by("stu").post("/v1/instances", receipt, key="first").data["instance"]["id"]
    lease = site.post("/v1/queues/leased-work/lease").data["work"]
    job, migrating = waits.half_done_job(site)
    requests |= migrating | waits.in_transit(site)

    evidence = site.get(f"/v1/instances/{requests['finished']}/evidence").content
    package = site.get("/api/workflows/voided/package").content
    notes = {
        "now": site.clock(),
        "token": site.token,
        "requests": requests,
        "lease": lease,
        "job": job,
        "receipt": receipt,
        "fingerprint": site.items("/v1/evidence-keys")[0]["fingerprint"],
        "packaged": site.get("/v1/workflow-definitions/voided/versions/v1").data,
        "replies": _replies(site, ids, requests),
    }
    site.host.close()

    release.mkdir(parents=True, exist_ok=True)
    stored.pack(directory, notes, release / "data.zip")
    (release / "evidence.json").write_bytes(evidence)
    (release / "workflow.csapkg.zip").write_bytes(package)
    (release / "surface.json.gz").write_bytes(gzip.compress(json.dumps(surface.today()).encode(), mtime=0))


def _replies(site, ids, requests):
    """What each stored thing reads as."""
    # These tell of the code, or hold an address or a file that is made anew.
    computed = (
        "get_constraints",
        "get_attachment",
        "get_evidence",
        "get_insight",
        "get_insight_csv",
        "get_sign_in",
        "get_table_file",
    )
    reads = [
        (call.user, call.target(name))
        for name, call in valid_calls(ids).items()
        if name.startswith(("get_", "list_")) and name not in computed and call.target(name).startswith("/v1/")
    ]
    live = [request for name, request in requests.items() if name != "archived"]
    reads += [(None, f"/v1/instances/{request}{part}") for request in live for part in ("", "/history")]
    return [(user, path, site.by(user).get(path).data) for user, path in reads]


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        record(stored.RELEASES / version("signoff"), Path(scratch))
