import json
import zipfile

import pytest

from signoff_core.packages.canonical import canonical
from signoff_core.packages.container import Payload, request_hash, write_package
from signoff_core.packages.reading import read_package
from tests.packages.archives import PATH, files, sha, unzipped, zipped

EMPTY = Payload("leave", "Leave", "", 1, canonical('{ "nodes": [], "edges": [] }'), True)


def test_the_hashes_are_those_of_the_formats_other_implementation():
    assert EMPTY.graph_hash == "sha256:57501e5c6808b3e14852a4ea21dc7873abf9409032a06f9b740c973e83f62cf7"
    assert EMPTY.content_hash == "sha256:010befff04d190416bd783452422584fe3ed1011ce40260676bf7ff39daf47f8"
    found = request_hash("wpi_01JQ2K6G7K8W2C1E3R4T5Y6U7I", "overwrite", "", True)
    assert found == "sha256:ba94749e9d6b98bf200817ca3f8a69cf7ad56b2dd9c64c7b536def0d10301350"


def test_the_entries_are_byte_for_byte_those_that_go_writes(samples):
    theirs = unzipped((samples / "empty-graph.csapkg.zip").read_bytes())
    assert list(unzipped(write_package(EMPTY, 1_767_323_045_999)).items()) == list(theirs.items())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"9": 0, "10": 0, "a": 0, "Z": 0}', '{"10":0,"9":0,"Z":0,"a":0}'),
        ('{"\\ud83d\\ude00": 0, "～": 0}', '{"～":0,"😀":0}'),
        ('{"a": 1, "a": 2}', '{"a":2}'),
        ("[1.0, 1E+3, -0, 0.10, 12345678901234567890]", "[1.0,1E+3,-0,0.10,12345678901234567890]"),
        ('"<>&\u2028\u2029"', '"\\u003c\\u003e\\u0026\\u2028\\u2029"'),
        ('"\\u0022\\\\\\u000a\\r\\t\\b\\f\\u001F"', '"\\"\\\\\\n\\r\\t\\b\\f\\u001f"'),
        ('"\\/\\u007f\\u00e9"', '"/\x7fé"'),
        ('"\\ud800 \\\\ud800 \\uDC00"', '"\ufffd \\\\ud800 \ufffd"'),
    ],
)
def test_canonical_json(text, expected):
    assert canonical(text) == expected


def test_an_escape_in_the_graph_is_escaped_again_in_the_payload():
    payload = Payload("a", "R&D", "x", 1, canonical('["<"]'), False)
    expected = (
        r'{"id":"a","name":"R\u0026D","description":"x","version":1,"graph_json":"[\"\\u003c\"]","enabled":false}'
    )
    assert payload.encode().decode() == expected


def test_what_is_written_reads_back():
    payload = Payload("请假", "Leave", " padded ", 3, canonical('{"nodes": [], "x": 1.50}'), False)
    assert read_package(write_package(payload, 0)).payload == payload


@pytest.mark.parametrize("compression", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_the_reader_takes_any_order_line_ending_and_spacing(compression):
    spaced = '{ "nodes": [], "edges": [] }'
    entries = files(spaced, item={"graph_hash": f"sha256:{sha(canonical(spaced).encode())}"})
    entries["checksums.sha256"] = b"\r\n".join(reversed(entries["checksums.sha256"].splitlines())) + b" \r\n"
    assert read_package(zipped(list(entries.items())[::-1], compression)).payload.graph_json == EMPTY.graph_json


def test_a_payload_that_does_not_say_enabled_is_disabled():
    stated = json.loads(files()[PATH])
    del stated["enabled"]
    assert read_package(zipped(files(raw_payload=json.dumps(stated).encode()))).payload.enabled is False
