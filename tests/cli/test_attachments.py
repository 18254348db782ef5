import json

from tests.instances.test_attachment_fields import RECEIPT
from tests.support.graphs import one_step


def test_files_go_in_with_a_start_and_come_out_again(site, cli, saved, tmp_path):
    site.publish(one_step(), schema=RECEIPT)
    receipt = cli("attachments", "stage", saved(b"taxi", "taxi.pdf"), "--as", "stu").ok.strip()
    start = ["start", "flow", "--as", "stu", "--quiet", "--input", json.dumps({"receipt": receipt})]
    start += ["--attach", saved(b"map", "map.png"), "--idempotency-key", "once"]
    request = cli(*start).ok.strip()
    assert cli(*start).ok.strip() == request
    wrong = cli("attachments", "add", request, saved(b"oops", "wrong.txt"), "--as", "stu").ok.strip()
    assert "Removed" in cli("attachments", "remove", request, wrong, "--as", "stu").ok
    assert sorted(line.split()[-1] for line in cli("attachments", "list", request).ok.splitlines()[1:]) == [
        "map.png",
        "taxi.pdf",
    ]
    assert cli("attachments", "download", request, receipt, tmp_path / "copy.pdf").ok == ""
    assert (tmp_path / "copy.pdf").read_bytes() == b"taxi"
    assert cli("attachments", "download", request, receipt, tmp_path / "map.png").code == 1
    assert (tmp_path / "map.png").read_bytes() == b"map"


def test_a_file_that_cannot_be_sent_stops_the_start(site, cli, saved, tmp_path):
    site.publish(one_step())
    for file in (saved(b"", "empty.pdf"), tmp_path / "absent.pdf"):
        assert cli("start", "flow", "--as", "stu", "--attach", file).code == 1
    assert site.items("/v1/instances") == []


def test_other_content_under_a_used_key_is_refused(cli, saved):
    def stage(content):
        return cli("attachments", "stage", saved(content, "a.pdf"), "--idempotency-key", "k").code

    assert [stage(b"one"), stage(b"two")] == [0, 1]
