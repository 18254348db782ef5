from tests.cli.running import command_line, run
from tests.evidence.purchases import finished


def test_an_exported_file_verifies_offline_and_says_whether_its_key_was_checked(site, monkeypatch, tmp_path):
    cli, request, file = command_line(site, monkeypatch), finished(site), tmp_path / "evidence.json"
    file.write_text(cli("evidence", request).ok, encoding="utf-8")
    assert cli("evidence", request, "--html").ok.startswith("<!doctype html>")
    key = site.items("/v1/evidence-keys")[0]["fingerprint"]
    monkeypatch.undo()
    assert all(words in run("verify", file).ok for words in (key, "not checked", "is approved"))
    assert "not checked" not in run("verify", file, "--key", key.upper()).ok
    for wrong in ("0" * 64, key[:8], ""):
        refused = run("verify", file, "--key", wrong)
        assert (refused.code, "another key" in refused.err) == (1, True)
    file.write_bytes(file.read_bytes().replace(b"Fine", b"Poor"))
    altered = run("verify", file)
    assert (altered.code, "hash chain breaks" in altered.err) == (1, True)
    assert run("verify", tmp_path / "missing.json").code == 1
