import json
import random
import stat
import struct
import tracemalloc
import warnings
import zipfile

import pytest

from signoff_core.model.errors import SignoffError, Unprocessable
from signoff_core.packages.archive import unpack
from signoff_core.packages.content import read_graph
from signoff_core.packages.reading import read_package
from tests.packages.archives import INSPECTIONS, PATH, apply, drawing, files, package, upload, zipped
from tests.packages.mutation import mutated

MIB = 1024 * 1024
FOREIGN = {"nodes": [{"id": "n1", "type": "start", "label": "Start"}], "edges": [], "config": {"schema_version": 1}}


def without(name):
    return zipped({each: content for each, content in files().items() if each != name})


def with_entry(name, content=b"x"):
    with warnings.catch_warnings(action="ignore"):
        return zipped([*files().items(), (name, content)])


def with_checksums(change):
    entries = files()
    return zipped(entries | {"checksums.sha256": change(entries["checksums.sha256"])})


def with_link():
    link = zipfile.ZipInfo(PATH)
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    return zipped([(link if name == PATH else name, content) for name, content in files().items()])


def understated():
    """An entry that claims 100 bytes and inflates to 64 MiB."""
    archive = zipped(files() | {PATH: bytes(64 * MIB)})
    return archive.replace(struct.pack("<I", 64 * MIB), struct.pack("<I", 100))


def two_items():
    return package(manifest={"items": json.loads(files()["manifest.json"])["items"] * 2})


REFUSED = {
    "FILE_REQUIRED": {"empty": lambda: b""},
    "FILE_TOO_LARGE": {"over 10 MiB": lambda: bytes(10 * MIB + 1)},
    "INVALID_ARCHIVE": {
        "not a zip": lambda: b"hello",
        "cut short": lambda: package()[:-30],
        "absolute path": lambda: with_entry("/secret"),
        "parent path": lambda: with_entry("../secret"),
        "unclean path": lambda: with_entry("workflows/./secret.json"),
        "backslash": lambda: with_entry("workflows\\secret.json"),
        "directory": lambda: with_entry("workflows/", b""),
        "link": with_link,
        "duplicate": lambda: with_entry(PATH),
        "undeclared": lambda: with_entry("secret.sh"),
        "over 20 MiB unpacked": lambda: zipped(files() | {PATH: bytes(20 * MIB)}),
        "understated size": understated,
        "bzip2": lambda: zipped(files(), zipfile.ZIP_BZIP2),
        "many entries": lambda: zipped({str(n): b"" for n in range(2000)}),
        "item absent": lambda: without(PATH),
        "item elsewhere": lambda: package(item={"path": "manifest.json"}),
    },
    "UNSUPPORTED_FORMAT": {
        "no manifest": lambda: without("manifest.json"),
        "no checksums": lambda: without("checksums.sha256"),
    },
    "INVALID_MANIFEST": {
        "not JSON": lambda: package(raw_manifest=b"{"),
        "trailing data": lambda: package(raw_manifest=files()["manifest.json"] + b"{}"),
        "unknown field": lambda: package(manifest={"extra": 1}),
        "other format": lambda: package(manifest={"package_format": "other"}),
        "other version": lambda: package(manifest={"format_version": "2.0"}),
        "blank id": lambda: package(manifest={"package_id": " "}),
        "no items": lambda: package(manifest={"items": []}),
        "unsafe id": lambda: package(payload={"id": "a/b"}),
        "other id": lambda: package(item={"source_id": "other"}),
        "other revision": lambda: package(item={"source_revision": 8}),
    },
    "MULTIPLE_WORKFLOWS": {"two items": two_items, "other type": lambda: package(item={"type": "role"})},
    "CHECKSUM_MISMATCH": {
        "altered payload": lambda: zipped(files() | {PATH: files()[PATH].replace(b"ann", b"bob")}),
        "upper case": lambda: with_checksums(lambda text: text[:64].upper() + text[64:]),
        "binary marker": lambda: with_checksums(lambda text: text.replace(b"  ", b" *")),
        "blank line": lambda: with_checksums(lambda text: text.replace(b"\n", b"\n\n", 1)),
        "repeated lines": lambda: with_checksums(lambda text: text * 2),
        "content hash": lambda: package(item={"content_hash": "sha256:" + "0" * 64}),
        "graph hash": lambda: package(item={"graph_hash": "sha256:" + "0" * 64}),
        "graph not JSON": lambda: package("[NaN]"),
    },
    "WORKFLOW_INVALID": {
        "not JSON": lambda: package(raw_payload=b"\xff"),
        "unknown field": lambda: package(payload={"grants": []}),
        "blank name": lambda: package(payload={"name": " "}),
        "version 0": lambda: package(payload={"version": 0}),
        "long id": lambda: package(payload={"id": "x" * 129}),
        "not a graph": lambda: package([]),
        "unknown shape": lambda: package({"nodes": [{"id": "a", "shape": "rect"}], "edges": []}),
        "config not an object": lambda: package(drawing() | {"config": []}),
        "a second graph": lambda: package(drawing() | {"config": {"body": {"graph": {}}}}),
        "deep": lambda: package("[" * 100_000 + "]" * 100_000),
        "over 256 KiB": lambda: package({"nodes": [{"shape": "wf-end", "x-note": "x" * 300_000}], "edges": []}),
        "foreign graph": lambda: package(FOREIGN),
    },
}


@pytest.mark.parametrize("code", REFUSED)
def test_a_bad_package_gets_its_code_and_changes_nothing(empty_site, code):
    for case, build in REFUSED[code].items():
        answer = upload(empty_site, build())
        assert answer.refusal == (422, f"WFPKG_{code}"), case
        assert b"secret" not in answer.content, "an entry's name is never repeated"
    assert empty_site.get("/workflow-definitions").data["total"] == 0


def test_a_form_without_the_file_is_refused(empty_site):
    cut_short = {"Content-Type": "multipart/form-data; boundary=b"}
    for answer in (
        upload(empty_site, package(), field="other"),
        empty_site.post(INSPECTIONS, {}),
        empty_site.post(INSPECTIONS),
        empty_site.post(INSPECTIONS, b"--b\r\nContent-Disp", headers=cut_short),
    ):
        assert answer.refusal == (422, "WFPKG_FILE_REQUIRED")


def test_the_other_implementations_graph_is_named_as_such(empty_site):
    assert "not an X6 graph" in upload(empty_site, package(FOREIGN)).error["message"]


@pytest.mark.parametrize(
    "build",
    [understated, lambda: package("[" + "[]," * 6_000_000 + "0]"), lambda: package(raw_manifest=b"[" * 19 * MIB)],
)
def test_an_archive_that_expands_is_refused_in_little_memory(build):
    archive = build()
    tracemalloc.start()
    try:
        with pytest.raises(Unprocessable):
            read_graph(read_package(archive).payload.graph_json)
        assert tracemalloc.get_traced_memory()[1] < 64 * MIB
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("seed", range(3))
def test_no_damage_to_a_package_is_a_server_error(site, seed):
    chance = random.Random(seed)
    config = {"input_type": {"kind": "OBJECT", "form": "f"}, "forms": {"f": {"type": "object"}}, "settings": {}}
    graph, statuses = drawing() | {"config": config}, set()
    for attempt in range(60):
        damaged = bytearray(zipped(files(graph), chance.choice([zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])))
        for _ in range(chance.randint(1, 4)):
            damaged[chance.randrange(len(damaged))] = chance.randrange(256)
        index = json.loads(files(graph)["manifest.json"])
        for archive in (
            bytes(damaged),
            package(graph, raw_manifest=json.dumps(mutated(index, chance)).encode()),
            package(
                json.dumps(mutated(graph, chance), sort_keys=True, separators=(",", ":")), payload={"id": f"w{attempt}"}
            ),
        ):
            answer = upload(site, archive)
            statuses.add(answer.status)
            if answer.status == 201 and answer.json["inspection"]["conflict"]["state"] == "none":
                key = apply(site, answer.json["inspection"]).json["import"]["target_workflow_id"]
                assert site.get(f"/api/workflows/{key}/package").status == 200
                assert site.post(f"/workflow-definitions/{key}/publish").status in (200, 400)
    assert statuses == {201, 422}


def test_a_package_that_was_zipped_again_is_told_what_to_do():
    with pytest.raises(SignoffError, match=r"unzipped and zipped again.*as it was exported"):
        unpack(with_entry("workflows/", b""))
