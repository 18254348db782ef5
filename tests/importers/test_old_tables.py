import csv
import json
from decimal import Decimal

import pytest

from tests.cli.running import command_line, run
from tests.support.graphs import Graph
from tests.support.workbooks import workbook

CLAIM, CHECK = "0A000000-0000-0000-0000-000000000001", "0a000000-0000-0000-0000-000000000002"
DEFINITIONS = [
    ("Id", "Code", "Name", "Status", "Version", "DefinitionJson", "IsDeleted", "CreatedAt"),
    (CLAIM, "claim", "报销", 1, 3, None, "f", "2026-01-01"),
    (CHECK, "check", "Check", "Published", 1, '{"nodes":[],"edges":[]}', "f", None),
    ("d3", "idea", "Idea", 0, 0, None, "f", None),
    ("d4", "retired", "Retired", 2, 1, None, "f", None),
    ("d5", "claim", "Deleted", 1, 1, None, "t", None),
]
NODES = [
    ("Id", "DefinitionId", "NodeType", "Name", "Config", "PositionX", "PositionY"),
    ("s", CLAIM.lower(), 0, "Start", None, "1,200.25", 0),
    ("g", CLAIM, 4, "Size", "{}", 10, 100),
    ("c", CLAIM, "SubProcess", "Check", json.dumps({"definitionId": CHECK.upper()}), 200, 200),
    ("a", CLAIM, 2, "经理", '{"AssigneeRule": "user:ann", "ApprovalMode": "Single", "MinApprovals": 0}', 10, 300),
    ("e", CLAIM, 1, "End", None, 10, 400),
    ("s2", CHECK, 0, "Start", None, 0, 0),
    ("b", CHECK, 2, "Audit", '{"assigneeRule": "user:bob"}', 0, 100),
    ("e2", CHECK, 1, "End", None, 0, 200),
]
EDGES = [
    ("Id", "SourceNodeId", "TargetNodeId", "EdgeType", "Condition", "Order", "Label"),
    (1, "s", "g", 0, None, 0, None),
    (2, "g", "c", 0, "amount > 5000", 1, "Large, or so"),
    (3, "g", "a", 0, "true", 2, None),
    (4, "c", "a", 0, None, 0, None),
    (5, "a", "e", "Approved", None, 0, None),
    (6, "s2", "b", 0, None, 0, None),
    (7, "b", "e2", 1, None, 0, None),
]
FIRST_RUN = {"check": "published", "claim": "published", "idea": "draft", "retired": "disabled"}


def as_csv(path, rows, **dialect):
    with path.with_suffix(".csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, **dialect).writerows(rows)


def as_spreadsheet(path, rows):
    as_csv(path, [("Export of", path.name), (), [name.upper() for name in rows[0]], *rows[1:], ()], delimiter=";")


def as_workbook(path, rows):
    path.with_suffix(".xlsx").write_bytes(workbook(Sheet1=rows))


def as_json(path, rows):
    path.with_suffix(".json").write_text(json.dumps([dict(zip(rows[0], row, strict=True)) for row in rows[1:]]))


@pytest.fixture
def exported(tmp_path):
    def exported(save=as_csv, **tables):
        folder = tmp_path / "export"
        folder.mkdir(exist_ok=True)
        for name, rows in ({"definitions": DEFINITIONS, "nodes": NODES, "edges": EDGES} | tables).items():
            save(folder / f"wf_workflow_{name}", rows)
        return folder

    return exported


@pytest.fixture
def cli(site, monkeypatch):
    return command_line(site, monkeypatch)


def outcomes(ran):
    return {move["code"]: move["outcome"] for move in ran.json["definitions"]}


@pytest.mark.parametrize("save", [as_csv, as_spreadsheet, as_workbook, as_json])
def test_published_definitions_become_versions_that_run(site, cli, exported, save):
    assert "Running instances of the old system are not imported" in cli("import-tables", exported(save)).ok
    graph = site.get("/v1/workflow-definitions/claim/versions/3").data["specification"]["body"]["graph"]
    assert [graph["nodes"][0][key] for key in ("id", "x")] == ["node_s", Decimal("1200.25")]
    assert graph["nodes"][3]["data"] == {"assigneeRule": "user:ann", "approvalMode": "single", "title": "经理"}
    assert (graph["edges"][1]["id"], graph["edges"][1]["label"]) == ("edge_2", "Large, or so")
    statuses = {each["code"]: each["status"] for each in site.get("/workflow-definitions").data["items"]}
    assert statuses == {"claim": 1, "check": 1, "idea": 0, "retired": 2}
    assert site.open_tasks(site.start({"amount": 1}, "claim")) == ["node_a:ann"]
    large = site.start({"amount": 5001}, "claim")
    site.settle()
    assert site.open_tasks(site.instance(large)["children"][0]) == ["node_b:bob"]


def test_a_dry_run_foretells_the_run_and_a_second_run_changes_nothing(site, cli, exported):
    folder = exported()
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert outcomes(cli("import-tables", folder, "--dry-run", "--json")) == FIRST_RUN
    assert site.get("/workflow-definitions").data["total"] == 0
    assert outcomes(cli("import-tables", *before, "--json")) == FIRST_RUN
    listed = site.get("/workflow-definitions").data
    assert outcomes(cli("import-tables", folder, "--json")) == dict.fromkeys(FIRST_RUN, "unchanged")
    assert site.get("/workflow-definitions").data == listed
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_folder_may_hold_other_tables_and_the_report_warns_of_unknown_people(empty_site, exported, monkeypatch):
    folder = exported(definition_snapshots=[("Id",)])
    as_csv(folder / "wf_form_definitions", [("Id",)])
    ran = command_line(empty_site, monkeypatch)("import-tables", folder, "--dry-run", "--json")
    assert outcomes(ran) == FIRST_RUN
    assert "there is no active user 'ann'" in ran.err


def test_an_empty_or_lone_table_or_a_misshapen_row_stops_everything(cli, exported):
    assert "nothing to import" in cli("import-tables", exported(definitions=DEFINITIONS[:1])).err
    folder = exported(nodes=[*NODES, ("x", CLAIM, 1, "End", "and more", None, 0, 1)])
    assert "Give three files" in cli("import-tables", folder / "wf_workflow_nodes.csv").err
    assert "line 10 has more cells than the header" in cli("import-tables", folder).err


def test_a_dry_run_needs_no_service(exported, monkeypatch):
    monkeypatch.delenv("SIGNOFF_URL", raising=False)
    assert outcomes(run("import-tables", exported(), "--dry-run", "--json")) == FIRST_RUN


def test_one_bad_definition_does_not_stop_the_others_and_a_later_run_finishes_the_job(cli, exported):
    broken = [row if row[0] != "b" else (*row[:4], "{oops", 0, 0) for row in NODES]
    ran = cli("import-tables", exported(nodes=broken), "--json")
    assert (ran.code, outcomes(ran)) == (1, FIRST_RUN | {"check": "failed", "claim": "unpublishable"})
    assert "wf_workflow_nodes.csv, line 8: Config: Malformed JSON" in ran.err
    assert outcomes(cli("import-tables", exported(), "--json")) == FIRST_RUN | dict.fromkeys(
        ("idea", "retired"), "unchanged"
    )


def test_a_different_definition_with_the_same_key_is_left_alone(site, cli, exported):
    site.publish(Graph().line(), "claim")
    ran = cli("import-tables", exported(), "--json")
    assert (ran.code, outcomes(ran)["claim"], site.get("/workflow-definitions/claim").data["version"]) == (
        1,
        "differs",
        1,
    )


def test_a_graph_that_the_old_system_already_stored_is_kept_and_a_missing_form_is_reported(site, cli, exported):
    graph = Graph().approval("A", "cat").line().drawing()
    rows = [
        ("Id", "Code", "Name", "Status", "DefinitionJson", "FormDefinitionId"),
        (CLAIM, "claim", "C", 1, json.dumps(graph), "F1"),
    ]
    ran = cli("import-tables", exported(definitions=rows))
    assert "no form here named f1" in ran.err
    assert "line 7 belongs to no exported definition" in ran.ok
    assert site.open_tasks(site.start({}, "claim")) == ["A:cat"]


def test_a_dry_run_foresees_the_limit_on_definitions(site, cli, exported):
    for n in range(97):
        assert site.post("/v1/workflow-definitions", {"name": f"d{n}"}).status == 201
    foretold = outcomes(cli("import-tables", exported(), "--dry-run", "--json"))
    assert foretold == outcomes(cli("import-tables", exported(), "--json")) != FIRST_RUN
