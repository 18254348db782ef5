"""An auditor's spreadsheets and evidence."""

import io
import zipfile
from datetime import date, timedelta
from decimal import Decimal
from urllib.parse import urlsplit

import openpyxl
import pytest

from signoff_core.model import exact
from signoff_core.model.times import DAY, to_datetime
from signoff_core.services.exports import files
from tests.cli.running import command_line
from tests.jobs.driving import MortalTable, begin_job, killed_after, restart
from tests.search.finding import SCHEMA, exported, publish_purchase, rows_of
from tests.support.graphs import Graph, one_step
from tests.support.site import Site

FORMULA = '=HYPERLINK("http://example.com")'


def sheets_of(content):
    book = openpyxl.load_workbook(io.BytesIO(content))
    return {
        sheet.title: [
            {head.value: cell for head, cell in zip(sheet[1], row, strict=True)} for row in sheet.iter_rows(min_row=2)
        ]
        for sheet in book
    }


def test_a_workbook_has_real_numbers_and_dates_line_items_and_no_formula(site):
    publish_purchase(site, number_format="PR-{seq}")
    lines = [{"what": "Cable", "cost": Decimal("1.5")}, {"what": FORMULA, "cost": 2}]
    site.start({"item": "Desk", "vendor": FORMULA, "amount": Decimal("-3.5"), "needed": "2030-01-31", "lines": lines})
    sheets = sheets_of(exported(site, site, format="xlsx"))
    (row,) = sheets["Requests"]
    assert [row[name].value for name in ("Number", "Starter", "amount", "vendor")] == ["PR-1", "Stu", -3.5, FORMULA]
    assert (row["needed"].value.date(), row["Started (UTC)"].is_date, "lines" in row) == (
        date(2030, 1, 31),
        True,
        False,
    )
    assert [(line["Number"].value, line["cost"].value) for line in sheets["Line items"]] == [("PR-1", 1.5), ("PR-1", 2)]
    assert {cell.data_type for rows in sheets.values() for row in rows for cell in row.values()} <= {"s", "n", "d"}
    (row,) = rows_of(exported(site, site))
    assert (row["vendor"], row["amount"], exact.loads(row["lines"])) == (f"'{FORMULA}", "-3.5", lines)


def test_a_field_named_like_a_fixed_column_keeps_apart_and_a_full_sheet_goes_on_to_another(site, monkeypatch):
    monkeypatch.setattr("signoff_core.sheets.writing.ROWS_PER_SHEET", 3)
    site.publish(one_step())
    for _ in range(3):
        site.start({"Status": "approved", "a": {"b": 1}, "a.b": 2})
    sheets = sheets_of(exported(site, site, format="xlsx"))
    assert {title: len(rows) for title, rows in sheets.items()} == {"Requests": 2, "Requests 2": 1}
    row = sheets["Requests 2"][0]
    assert [row[name].value for name in ("Status", "data.Status", "a.b", "a\\.b")] == ["running", "approved", 1, 2]


def test_decisions_say_who_for_whom_by_which_rule_and_whether_they_still_count(site):
    assert site.patch("/v1/users/cat", {"attributes": {"limit": 50}}).data
    graph = (
        Graph()
        .approval("A", "ann")
        .approval("B", "bob")
        .approval("C", "cat", eligibleWhen="amount <= $approver.attributes.limit")
    )
    site.publish(graph.line(), schema=SCHEMA | {"required": ["amount"]})
    until = to_datetime(site.clock()) + timedelta(days=1)
    assert site.by("ann").post("/v1/delegations", {"deputy": "dan", "ends_at": until}).data
    request = site.start({"amount": 10})
    site.approve(request, "dan")
    assert site.act(request, "bob", "return", target="A").data
    site.approve(request, "dan")
    assert site.act(request, "bob", "transfer", user="eve").data
    site.approve(request, "eve", "cat", comment="Fine")
    columns = ("Step", "Person", "For", "Rule", "Still counts", "Limits")
    assert [tuple(row[name] for name in columns) for row in rows_of(exported(site, site, "decisions"))] == [
        ("A", "Dan", "Ann", "user:ann", "false", ""),
        ("A", "Dan", "Ann", "user:ann", "true", ""),
        ("B", "Eve", "Bob", "transferred", "true", ""),
        ("C", "Cat", "", "user:cat", "true", "limit = 50"),
    ]
    last = rows_of(exported(site, site.by("stu"), "decisions"))[-1]
    assert (last["Authority"], last["Limits"]) == ("amount <= $approver.attributes.limit", "")


def test_exceptions_list_each_thing_that_an_auditor_asks_about(site):
    graph = Graph().node("auto", "approval", approveType="auto-approve").approval("own", "stu", selfApproval="allow")
    graph.approval("late", "cat", timeoutMinutes=5, timeoutAction="approve").approval("A", "ann", eligible=["user:ann"])
    site.publish(graph.approval("B", "bob", fieldPermissions={"amount": "write"}).line(), schema=SCHEMA)
    request = site.start({"amount": 1})
    site.approve(request, "stu")
    site.pass_minutes(6)
    assert site.post(f"/v1/tasks/{site.task_id(request, 'ann')}/reassign", {"user": "bob", "reason": "Ann is ill"}).data
    site.approve(request, "bob", "bob")
    changed = site.start({"amount": 1})
    site.approve(changed, "stu")
    site.pass_minutes(6)
    site.approve(changed, "ann")
    site.approve(changed, "bob", data={"amount": 2})
    rows = rows_of(exported(site, site, "exceptions"))
    assert [(row["Kind"], row["Step"], row["Person"]) for row in rows if row["Id"] == request] == [
        ("automatic approval", "auto", ""),
        ("self-approval", "own", "Stu"),
        ("timed-out approval", "late", ""),
        ("override", "A", "Bob"),
        ("transfer", "A", "Bob"),
        ("one person at two steps", "B", "Bob"),
    ]
    assert [row["Detail"] for row in rows if row["Kind"] == "voided approval"] == ["Changed: amount"]


def test_only_its_maker_downloads_an_export_and_only_for_a_week(site, tmp_path):
    publish_purchase(site)
    site.start()
    path = begin_job(site.by("stu"), "export", of="requests")
    assert site.by("stu").get(f"{path}/download").status == 409
    site.settle()
    assert [caller.get(f"{path}/download").status for caller in (site.by("stu"), site, site.by("ann"))] == [
        200,
        403,
        404,
    ]
    site.pass_minutes(7 * 24 * 60 + 1)
    assert site.by("stu").get(f"{path}/download").status == 404
    assert list(tmp_path.glob("blobs/*/*")) == []


def test_an_export_ends_with_its_makers_access(site):
    publish_purchase(site)
    site.start()
    assert site.patch("/v1/users/fay", {"permissions": ["instances:read"]}).data
    early = begin_job(site.by("fay"), "export", of="requests")
    site.settle()
    late = begin_job(site.by("fay"), "export", of="requests")
    assert site.patch("/v1/users/fay", {"permissions": []}).data
    site.settle()
    assert site.by("fay").get(f"{early}/download").status == 403
    assert site.by("fay").get(late).data["processed"] == 0


def test_a_killed_export_has_each_request_once(tmp_path, monkeypatch):
    monkeypatch.setattr("signoff_core.services.jobs.export._REQUESTS_PER_PART", 2)
    site = Site.open(tmp_path, table=MortalTable(tmp_path / "mortal.db")).hire()
    publish_purchase(site)
    requests = [site.start() for _ in range(7)]
    site.settle()
    path = begin_job(site, "export", of="requests")
    assert killed_after(site, 5, site.settle, keeps_last=False)
    restart(site)
    content = site.get(urlsplit(site.get(f"{path}/download").data["url"]).path).content
    assert sorted(row["Id"] for row in rows_of(content)) == sorted(requests)


def test_the_command_line_lists_reports_and_verifies_and_takes_numbers(site, monkeypatch, tmp_path):
    cli, zipped = command_line(site, monkeypatch), tmp_path / "evidence.zip"
    monkeypatch.setattr("signoff.client.jobs.time.sleep", lambda _: site.settle())
    publish_purchase(site, number_format="PR/{seq}")
    for amount in (5, 50):
        site.start({"item": "Desk", "vendor": "Acme", "amount": amount})
    assert "Approved: Buy Desk (PR/2)" in cli("approve", "pr/2", "--as", "ann").ok
    assert cli("show", "PR/2", "--json").json["data"]["amount"] == 50
    assert "amount=5" in cli("inbox", "--as", "ann", "-q", "desk").ok
    listed = cli("list", "--definition", "flow", "--where", "amount > 10", "--started-after", "2001-01-01").ok
    assert ("PR/2" in listed, "PR/1" in listed) == (True, False)
    assert cli("list", "--started-after", "1/2/2030").code == 2
    assert "from 2 requests" in cli("report", "-o", tmp_path / "all.csv").ok
    assert len(rows_of((tmp_path / "all.csv").read_bytes())) == 2
    assert "exists" in cli("report", "decisions", "-o", tmp_path / "all.csv").err
    assert cli("report", "evidence", "-o", zipped).ok
    assert "All 2 evidence files are unchanged" in cli("verify", zipped).ok
    with zipfile.ZipFile(zipped) as whole, zipfile.ZipFile(tmp_path / "altered.zip", "w") as altered:
        for name in whole.namelist():
            altered.writestr(name, whole.read(name).replace(b'"amount":50', b'"amount":5'))
    assert "PR_2" in cli("verify", tmp_path / "altered.zip").err
    hidden = cli("report", "evidence", "--as", "ann", "-o", tmp_path / "ann.zip")
    assert (hidden.code, "Left out PR/1" in hidden.err) == (1, True)


def test_a_request_that_ends_while_it_is_being_exported_is_not_missed(site, monkeypatch):
    monkeypatch.setattr("signoff_core.services.jobs.export._REQUESTS_PER_PART", 2)
    site.publish(one_step())
    requests = [site.clock.advance(10) or site.start() for _ in range(5)]
    site.settle()
    add_part, waiting = files.add_part, requests[:1]

    def add_and_approve(*arguments):
        add_part(*arguments)
        site.clock.advance(1000)
        while waiting:
            site.approve(waiting.pop(), "ann")

    monkeypatch.setattr(files, "add_part", add_and_approve)
    rows = rows_of(exported(site, site, filter={"definition": "flow"}))
    assert ([row["Id"] for row in rows], rows[-1]["Status"]) == (requests[::-1], "approved")


def test_nor_is_one_that_ends_between_two_reads_of_one_part(site, monkeypatch):
    site.publish(one_step())
    pending, read = [site.start() for _ in range(3)][:1], site.runtime.store.query_index

    def read_after_an_approval(index, span, limit):
        if pending and {"requests", "running"}.intersection(span.pk.split("|")):
            site.clock.advance(5)
            site.approve(pending.pop(), "ann")
        return read(index, span, limit)

    monkeypatch.setattr(site.runtime.store, "query_index", read_after_an_approval)
    assert (len(rows_of(exported(site, site, filter={"definition": "flow"}))), pending) == (3, [])


def test_no_request_can_spoil_an_export_by_its_characters_or_its_number_of_fields(site):
    site.publish(one_step())
    site.start({"note": "a\uffff\x01"} | {f"f{number}": number for number in range(1100)})
    (row,) = sheets_of(exported(site, site, format="xlsx"))["Requests"]
    assert (row["note"].value, exact.loads(row["data.*"].value)["f1099"]) == ("a\ufffd\ufffd", 1099)


@pytest.mark.parametrize(("verdict", "counts"), [("approve", "true"), ("reject", "false")])
def test_an_approval_that_waits_for_a_signer_has_its_own_time_and_comment(site, verdict, counts):
    site.publish(one_step())
    request, day = site.start(), f"{to_datetime(site.clock()):%Y-%m-%d %H}"
    assert site.act(request, "ann", "add-signers", users=["bob"], position="after", comment="Fine by me")
    site.clock.advance(3 * DAY)
    assert site.act(request, "bob", verdict)
    first, second = rows_of(exported(site, site, "decisions"))
    assert [first[name] for name in ("Person id", "Decision", "Comment", "Still counts")] == [
        "ann",
        "approved",
        "Fine by me",
        counts,
    ]
    assert (first["When (UTC)"][:13], second["Person id"]) == (day, "bob")


def test_the_audit_log_does_not_say_what_an_export_searched_for(site):
    exported(site, site.by("stu"), filter={"q": "surgery"})
    entries = site.items("/v1/audit?category=job")
    assert entries
    assert "surgery" not in str(entries)
