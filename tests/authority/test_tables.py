"""Decision tables: saving, using, changing, and moving them."""

import json
from base64 import b64decode, b64encode
from decimal import Decimal

import pytest

from signoff_core.evidence.verifying import verify
from tests.authority.company import (
    SCHEMA,
    asked,
    codes,
    flow,
    incidents,
    matrix,
    organise,
)
from tests.cli.running import command_line
from tests.sdk.connecting import client_of
from tests.support.graphs import Graph


@pytest.fixture
def site(site):
    return organise(site)


DOA = "/v1/tables/doa"


def faults(answer):
    return [(each["code"], each.get("sample")) for each in answer.error["details"]["problems"]]


def with_tests(*tests, **keys):
    return matrix(rows=[{"when": [test, "-"], "then": [["user:ann"]]} for test in tests], **keys)


def test_gaps_and_overlaps_are_refused_with_a_sample(site):
    sample = {"amount": 5000, "category": "other"}
    assert faults(site.put(DOA, with_tests("< 5000", "> 5000"))) == [("TABLE_GAP", sample)]
    assert faults(site.put(DOA, with_tests("<= 5000", "[5000..9000)", ">= 9000"))) == [("TABLE_OVERLAP", sample)]
    assert site.put(DOA, with_tests("<= 5000", "-", hit_policy="first")).data["version"] == 1


@pytest.mark.parametrize(
    "test", ["< 5,000", ">= 25.000", "[0..2.500)", "5000 -", "[9..1]", '"IT"', "> 5,", "amount > 5"]
)
def test_a_cell_that_cannot_be_read_is_refused(site, test):
    assert faults(site.put(DOA, with_tests(test, partial=True))) == [("INVALID_CELL", None)]


def test_a_request_keeps_the_version_that_was_in_effect(site):
    site.put(DOA, matrix())
    site.publish(Graph().approval("first", "sam").approval("A", "table:doa").line().specification(schema=SCHEMA))
    earlier = site.start({"amount": 6000, "category": "IT"})
    site.put(DOA, matrix(9000))
    site.put(DOA, matrix(1, effective_from="2999-01-01T00:00:00Z"))
    later = site.start({"amount": 6000, "category": "IT"})
    for request, people, matched in (
        (earlier, [("ann", "open"), ("dan", "waiting")], (1, [2])),
        (later, [("ann", "open")], (2, [1])),
    ):
        site.approve(request, "sam")
        assert asked(site, request) == people
        assert [(each["table_version"], each["rows"]) for each in site.history(request, "table.matched")] == [matched]
    assert [each["version"] for each in site.items(f"{DOA}/versions")] == [3, 2, 1]


def test_a_gap_of_a_partial_table_and_an_empty_post_stop_the_request(site):
    site.put(DOA, matrix(partial=True, rows=[{"when": ["< 10", "-"], "then": [["starter-manager", "post:nobody"]]}]))
    site.publish(flow("table:doa"))
    assert [incidents(site, site.start({"amount": amount})) for amount in (5, 10)] == [
        ["SIGNER_MISSING"],
        ["TABLE_GAP"],
    ]


def test_an_edit_that_meets_another_row_asks_its_people(site):
    site.put(DOA, matrix())
    site.publish(flow("table:doa"))
    request = site.start({"amount": 10})
    site.approve(request, "ann", data={"amount": 7000})
    assert [user for user, _ in asked(site, request)] == ["ann", "cat"]


def test_a_process_and_its_table_must_fit_whichever_changes(site):
    assert codes(site, flow("table:doa")) == ["UNKNOWN_TABLE"]
    site.put(DOA, matrix())
    assert codes(site, flow(skipWhen='lookup("doa").rate > 1')) == ["TABLE_MISMATCH"]
    site.publish(flow("table:doa"))
    amount = matrix()["inputs"][0]
    for change in (
        {"outputs": [{"name": "signers", "type": "people"}]},
        {"inputs": [amount, {"field": "region", "type": "string"}]},
        {"inputs": [amount, {"field": "vendor", "type": "string"}]},
    ):
        assert [code for code, _ in faults(site.put(DOA, matrix(**change)))] == ["BREAKS_DEFINITION"]


def test_a_backtest_shows_what_an_unsaved_change_would_do(site):
    site.put(DOA, matrix())
    site.publish(flow("table:doa"))
    requests = [site.start({"amount": amount}) for amount in (100, 3000)]
    job = site.post("/v1/jobs", {"kind": "backtest", "definition": "flow", "tables": {"doa": matrix(2000)}}).data["job"]
    site.settle()
    (finding,) = site.items(f"/v1/jobs/{job['id']}/report")
    assert (finding["instance_id"], finding["remarks"][0]["after"]) == (requests[1], ["ann", "cat"])


def read(site, name, content):
    return site.post(f"{DOA}/read", {"name": name, "content": b64encode(content).decode()})


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_a_table_goes_out_and_comes_in_unchanged(site, kind):
    table = matrix(hit_policy="first", partial=True)
    site.put("/v1/tables/source", table)
    file = site.get(f"/v1/tables/source/file?format={kind}").data
    assert read(site, file["name"], b64decode(file["content"])).data == table


def test_a_sheet_with_plain_headers_takes_the_tables_columns(site):
    site.put(DOA, matrix())
    sheet = 'Q2\r\nAmount;Category;Approvers\r\n< 5000;;starter-manager\r\n\r\n>= 5000;IT;"starter-manager; user:dan"'
    assert read(site, "doa.csv", sheet.encode("utf-16")).data["rows"] == matrix()["rows"][:2]


def test_capital_headers_and_a_point_between_thousands_do_not_change_a_table(site):
    sheet = "WHEN AMOUNT (NUMBER);THEN RATE (NUMBER)\n-;{}"
    table = read(site, "fx.csv", sheet.format("1.125").encode()).data
    assert (table["inputs"][0]["field"], table["rows"][0]["then"]) == ("amount", [Decimal("1.125")])
    assert "may mark thousands" in read(site, "fx.csv", sheet.format("25.000").encode()).error["message"]
    site.put(DOA, table | {"rows": [{"when": ["-"], "then": [Decimal("1.250")]}]})
    file = site.get(f"{DOA}/file?format=csv").data
    assert read(site, "fx.csv", b64decode(file["content"])).data["rows"][0]["then"] == [Decimal("1.25")]


def test_a_dmn_table_imports(site):
    dmn = """<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/"><decision id="d">
    <decisionTable hitPolicy="FIRST">
    <input><inputExpression typeRef="double"><text>amount</text></inputExpression></input>
    <output name="approvers" typeRef="string"/>
    <rule><inputEntry><text>[0..50)</text></inputEntry><outputEntry><text>"post:cfo"</text></outputEntry></rule>
    </decisionTable></decision></definitions>"""
    table = read(site, "doa.dmn", dmn.encode()).data
    assert (table["hit_policy"], table["rows"]) == ("first", [{"when": ["[0..50)"], "then": [["post:cfo"]]}])
    assert "PRIORITY" in read(site, "doa.dmn", dmn.replace("FIRST", "PRIORITY").encode()).error["message"]


def test_a_package_brings_the_tables_and_totals_that_are_missing(site, monkeypatch, tmp_path):
    site.put(DOA, matrix())
    site.put("/v1/totals/spend", {"period": 30})
    site.publish(flow("table:doa", {"totals": {"spend": "amount"}}))
    package = tmp_path / "flow.csapkg.zip"
    package.write_bytes(site.get("/api/workflows/flow/package").content)
    for name, own in (("empty", None), ("same", matrix()), ("stricter", matrix(1))):
        other = site.neighbour(name)
        assert own is None or other.put(DOA, own).data
        imported = command_line(other, monkeypatch)("import", package)
        assert (imported.code, "exists here with other content" in imported.out + imported.err) == (
            0,
            name == "stricter",
        )
        assert other.get(DOA).data["rows"] == (own or matrix())["rows"]
        assert other.get("/v1/totals/spend").data["period"] == 30


def test_the_command_line_saves_exports_and_lists(site, monkeypatch, tmp_path):
    cli, file = command_line(site, monkeypatch), tmp_path / "doa.json"
    file.write_text(json.dumps(with_tests("< 5")))
    assert cli("tables", "save", "doa", file).code == 1
    assert cli("tables", "save", "doa", file, "--partial").code == 0
    assert cli("tables", "export", "doa", tmp_path / "doa.xlsx").code == 0
    assert cli("tables", "save", "doa", tmp_path / "doa.xlsx", "--reason", "Again").code == 0
    assert [each["reason"] for each in cli("tables", "list", "doa", "--json").json] == ["Again", ""]
    assert cli("totals", "save", "spend", "--period", "30", "--by", "centre").code == 0
    assert cli("totals", "list", "--json").json[0]["by"] == ["centre"]


def test_a_diff_and_the_evidence_cover_the_rules_of_authority(site):
    site.put(DOA, matrix())
    site.put("/v1/totals/spend", {"period": 30})
    settings = {
        "computed": {"gross": "amount * 2"},
        "totals": {"spend": "gross"},
        "unique": [["invoice"]],
        "validations": [{"check": "gross > 0", "message": "Too little"}],
    }
    site.publish(flow())
    site.publish(flow("table:doa", settings, eligibleWhen="$approver.attributes.limit > 0"), version="v2")
    site.settle()
    changes = site.get("/v1/workflow-definitions/flow/diff?from=v1&to=v2").data["behaviour"]
    assert {*settings, "eligibleWhen"} <= {(each["field"] or each["id"]).rpartition(".")[2] for each in changes}
    request = site.start({"amount": 5})
    site.approve(request, "ann", data={"amount": 6})
    for reader, last_sum in ((site, 12), (site.by("stu"), None)):
        events = [
            e for link in verify(reader.get(f"/v1/instances/{request}/evidence").content).history for e in link.events
        ]
        assert [each.rows for each in events if each.type == "table.matched"] == [(1,)]
        assert [each.sum for each in events if each.type == "total.reserved"][-1] == last_sum


def test_the_command_line_shows_the_row_the_total_and_the_limit(site, monkeypatch):
    site.put(DOA, matrix())
    site.put("/v1/totals/spend", {"period": 30})
    site.publish(flow("table:doa", {"totals": {"spend": "amount"}}, eligibleWhen="$approver.attributes.limit > 0"))
    request = site.start({"amount": 5})
    site.approve(request, "ann")
    shown = command_line(site, monkeypatch)("show", request).ok
    for detail in ("doa version 1, row 1", "spend 5, making 5", "within their limit of 1000"):
        assert detail in shown


@pytest.mark.parametrize(("policy", "people"), [("first", ["ann"]), ("collect", ["ann", "dan"])])
def test_the_hit_policy_says_which_matching_rows_count(site, policy, people):
    rows = [("> 1", "ann"), ("> 100", "bob"), ("-", "dan")]
    site.put(
        DOA, matrix(hit_policy=policy, rows=[{"when": [test, "-"], "then": [[f"user:{user}"]]} for test, user in rows])
    )
    site.publish(flow("table:doa"))
    assert [user for user, _ in asked(site, site.start({"amount": 5}))] == people


def test_the_sdk_saves_reads_and_computes(site):
    client = client_of(site)
    assert client.tables.save("doa", matrix()).rows == client.tables.version("doa", 1).rows
    client.totals.save("spend", ["centre"], "year")
    site.publish(flow("table:doa", {"computed": {"gross": "amount * 2"}, "totals": {"spend": "gross"}}))
    assert client.acting_as("stu").definitions.compute("flow", {"amount": 2}).values == {"gross": 4}
    request = site.start({"amount": 3, "centre": "it"})
    assert client.instances.compute(request, {"amount": 4}).values == {"gross": 8}
    assert [(each.by, each.sum) for each in client.totals.sums("spend")] == [({"centre": "it"}, 6)]
