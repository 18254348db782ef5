import pytest

from tests.cli.running import command_line, run
from tests.convert.models import approver, simple
from tests.packages.archives import bring_in, design, drawing, export, package
from tests.sdk.connecting import client_of
from tests.support.site import Site
from tests.support.templates import PROJECT, specification_of

INPUTS = {
    "expense": {"purpose": "Trip", "amount": 6000},
    "leave": {"first_day": "2030-01-07", "last_day": "2030-01-14"},
    "supplier-check": {"supplier": "Harbour"},
    "purchase": {"item": "Servers", "lines": [{"qty": 1, "price": 50000}], "supplier": "Harbour", "quote": "Q-1"},
    "onboarding": {"name": "Noor", "job_title": "Buyer"},
}


@pytest.fixture
def cli(site, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "other.zip").write_bytes(package(drawing("bob")))
    return command_line(site, monkeypatch)


@pytest.fixture
def elsewhere(tmp_path_factory):
    site = Site.open(tmp_path_factory.mktemp("elsewhere"))
    yield site
    site.host.close()


def course(site, name):
    """Who is asked, step by step, when everyone approves, workers finish and time passes."""
    request, asked = site.start(INPUTS[name], name, "alex"), []
    for _ in range(12):
        site.settle()
        if tasks := site.open_tasks(request):
            asked.append(tasks)
            site.approve(request, tasks[0].partition(":")[2], comment="Fine")
        elif work := site.post("/v1/queues/accounts/lease", {}).data["work"]:
            assert site.post(f"/v1/work/{work['id']}/complete", {"lease_token": work["lease_token"], "output": {}}).data
        elif site.instance(request)["status"] == "running":
            site.pass_minutes(7 * 24 * 60)
    assert site.instance(request)["status"] == "approved"
    return asked


def test_a_template_moves_to_another_installation_with_its_digest_and_runs_the_same(empty_site, elsewhere):
    source, target = empty_site, elsewhere
    for site in (source, target):
        assert site.hire(**PROJECT.people.stated()).post("/v1/queues", {"name": "accounts"}).data
    for name in ("doa", "budgets"):
        assert source.put(f"/v1/tables/{name}", PROJECT.tables[name].content()).data
    assert source.put("/v1/calendars/office", PROJECT.calendars["office"].content()).data
    assert source.put("/v1/totals/spend", {"by": ["cost_centre"], "period": "quarter"}).data
    assert source.put("/v1/totals/recent", {"by": ["$starter.id"], "period": 30}).data
    for name in INPUTS:
        published = source.publish(specification_of(name), name)
        bring_in(target, export(source, name))
        assert target.post(f"/workflow-definitions/{name}/publish").data
        moved = target.get(f"/v1/workflow-definitions/{name}/versions/1").data
        assert moved["content_digest"] == published["content_digest"]
        assert course(target, name) == course(source, name)


def test_import_asks_before_overwriting(site, cli):
    bring_in(site, package())
    for answer in ("n\n", ""):
        ran = cli("import", "other.zip", stdin=answer)
        assert (ran.code, design(site)["definitionJson"]) == (1, drawing("ann"))
        assert "Conflict: leave exists here at revision 1" in ran.out
    assert "Overwrote" in cli("import", "other.zip", stdin="y\n").ok
    assert design(site)["definitionJson"] == drawing("bob")
    assert "already the same" in cli("import", "other.zip").ok


@pytest.mark.parametrize(
    ("flags", "result"),
    [(["--overwrite"], "overwritten"), (["--keep"], "kept_existing"), (["--rename", "b"], "renamed")],
)
def test_a_flag_settles_the_conflict(site, cli, flags, result):
    bring_in(site, package())
    assert cli("import", "other.zip", "--dry-run", "--json").json["conflict"]["state"] == "id_conflict"
    assert cli("import", "other.zip", "--json", *flags).json["result"] == result


def test_export_asks_before_replacing_a_different_file(site, cli, tmp_path):
    assert "Created leave" in cli("import", "other.zip").ok
    assert cli("export", design(site)["id"]).ok == cli("export", "leave").ok
    assert (tmp_path / "leave.csapkg.zip").read_bytes() == export(site)
    assert cli("export", "leave", "-o", "other.zip").code == 1
    assert (tmp_path / "other.zip").read_bytes() != export(site)
    assert cli("export", "leave", "-o", "other.zip", "--yes").ok
    assert (tmp_path / "other.zip").read_bytes() == export(site)


def test_the_sdk_reads_back_an_inspection_and_its_result(site):
    packages = client_of(site).packages
    inspection = packages.inspect(package())
    assert packages.inspection(inspection.id) == inspection
    applied = packages.apply(inspection.id, "create")
    assert packages.result(applied.id) == applied


def test_convert_prints_the_specification_and_reports_apart_from_it(site):
    model = simple(approver("ann", signEnable=True))
    ran = run("convert", "-", stdin=model)
    assert (ran.code, ran.err) == (0, "Dropped ann: Not carried over: signEnable\n")
    assert ran.json == client_of(site).packages.convert(model).specification
    assert ran.json == client_of(site).packages.convert(model.encode("utf-16")).specification
    refused = run("convert", "-", stdin=simple(approver("ann", name="Sign", approveMethod=9, addedByAFork=1)))
    assert (refused.code, refused.out) == (1, "")
    assert "Blocked Sign: Its approveMethod 9 is unknown\nDropped Sign: Not carried over" in refused.err
    unsound = run("convert", "-", stdin=simple(approver("ann", rejectHandler={"type": 2, "returnNodeId": "x"})))
    assert (unsound.code, "INVALID_RETURN" in unsound.err, "body" in unsound.json) == (1, True, True)
