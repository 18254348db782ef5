from tests.cli.running import command_line, run
from tests.evidence.purchases import export, finished


def test_an_exported_file_verifies_offline_only_against_a_given_key(site, monkeypatch, tmp_path):
    cli, request, file = command_line(site, monkeypatch), finished(site), tmp_path / "evidence.json"
    file.write_text(cli("evidence", request).ok, encoding="utf-8")
    assert cli("evidence", request, "--html").ok.startswith("<!doctype html>")
    key = site.items("/v1/evidence-keys")[0]["fingerprint"]
    monkeypatch.undo()
    monkeypatch.delenv("SIGNOFF_URL", raising=False)
    unchecked = run("verify", file)
    assert (unchecked.code, unchecked.out, "--key" in unchecked.err, key in unchecked.err) == (1, "", True, False)
    assert all(words in run("verify", file, "--key", key.upper()).ok for words in (key, "is approved"))
    for wrong in ("0" * 64, key[:8], ""):
        refused = run("verify", file, "--key", wrong)
        assert (refused.code, "another key" in refused.err) == (1, True)
    file.write_bytes(file.read_bytes().replace(b"Fine", b"Poor"))
    altered = run("verify", file)
    assert (altered.code, "hash chain breaks" in altered.err) == (1, True)
    assert run("verify", tmp_path / "missing.json").code == 1


def test_with_no_key_a_file_must_be_signed_by_the_installation(site, monkeypatch, tmp_path):
    cli, ours, theirs = command_line(site, monkeypatch), tmp_path / "ours.json", tmp_path / "theirs.json"
    neighbour = site.neighbour().hire()
    ours.write_bytes(export(site, finished(site)).content)
    theirs.write_bytes(export(neighbour, finished(neighbour)).content)
    assert site.post("/v1/evidence-keys/rotate").data
    assert "Signed by the installation" in cli("verify", ours).ok
    refused = cli("verify", theirs)
    assert (refused.code, refused.out, "another key" in refused.err) == (1, "", True)
    assert cli("verify", theirs, "--token", neighbour.token).code == 0
    assert cli("verify", ours, "--key", "0" * 64).code == 1
    assert cli("verify", ours, "--token", "wrong").code != 0
