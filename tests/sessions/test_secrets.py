"""A copy of the table gives no secret away."""

import base64
import shutil

from signoff.host.data_directory import back_up
from signoff.host.installation import Installation
from signoff_core.adapters.embedded import embedded_runtime
from signoff_core.ports.runtime import Config
from signoff_core.services.auth import signing_keys
from signoff_core.store.session import Session
from tests.promises.stored import RELEASES, unpack
from tests.support.graphs import Graph
from tests.support.site import Site


def stored_bytes(site):
    return b"".join(item.body for item in site.runtime.store.every_item())


def test_a_copy_of_the_table_cannot_sign_evidence_and_a_backup_can(tmp_path):
    site = Site.open(tmp_path / "data", Config(allow_private_webhooks=True)).hire()
    site.publish(Graph().line())
    evidence = f"/v1/instances/{site.start()}/evidence"
    secret = site.post("/v1/webhooks", {"url": "http://127.0.0.1:9/"}).data["secret"]
    key = base64.b64encode(signing_keys.private_key(Session(site.runtime, site.namespace)))
    assert not any(each in stored_bytes(site) for each in (secret.encode(), key))
    back_up(tmp_path / "data", tmp_path / "backup")
    shutil.copytree(tmp_path / "backup", tmp_path / "stolen", ignore=shutil.ignore_patterns("secret-key"))
    for name, status in (("backup", 200), ("stolen", 503)):
        assert Site(Installation(embedded_runtime(tmp_path / name)), token=site.token).get(evidence).status == status


def test_the_first_releases_secrets_are_encrypted_and_stay_the_same(tmp_path):
    site, _ = unpack(RELEASES / "0.1.0" / "data.zip", tmp_path)
    key = signing_keys.private_key(Session(site.runtime, site.namespace))
    assert all(each in stored_bytes(site) for each in (b"whsec_", base64.b64encode(key)))
    site.host.invoke("sweep", {})
    assert not any(each in stored_bytes(site) for each in (b"whsec_", base64.b64encode(key)))
    assert signing_keys.private_key(Session(site.runtime, site.namespace)) == key
