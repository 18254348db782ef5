import json
from base64 import b64encode
from unittest.mock import ANY

import pytest
from typer.testing import CliRunner

from signoff.cli.main import app
from signoff.cli.options import Connect
from signoff.client import Client
from signoff.host.transport import DirectTransport
from signoff_core.model import limits
from tests.directory.tables import crash


@pytest.fixture
def run(empty_site, tmp_path, monkeypatch):
    def connect(*_):
        return Client("http://127.0.0.1", empty_site.token, transport=DirectTransport(empty_site.host))

    def run(*options, **files):
        for name, lines in files.items():
            (tmp_path / f"{name}.csv").write_text("\n".join(lines))
        paths = [str(tmp_path / f"{name}.csv") for name in files]
        return CliRunner().invoke(app, ["directory", "import", *paths, *options])

    monkeypatch.setattr(Connect, "__call__", connect)
    return run


@pytest.fixture
def company(monkeypatch):
    """Several calls' worth, with children above their parents and leaders in another file."""
    monkeypatch.setattr(limits, "DIRECTORY_RECORDS", 20)
    return {
        "units": ["id,name,parent,leaders", *(f"d{n},D,d{n + 1},u{n}" for n in range(29)), "d29,Top,,"],
        "people": ["id,name,department,manager", *(f"u{n},U,d{n},u{n + 1}" for n in range(44)), "u44,U,d44,"],
    }


def test_a_dry_run_forecasts_exactly_what_the_import_then_does(run, company, empty_site, table):
    table.watch()
    forecast = json.loads(run("--dry-run", "--json", **company).stdout)
    assert table.commits == 0
    done = json.loads(run("--json", **company).stdout)
    assert done == forecast | {"dry_run": False, "written": True}
    assert (done["users"]["created"], done["departments"]["created"]) == (45, 30)
    assert done["unknown_departments"] == [f"d{n}" for n in range(30, 45)]
    assert empty_site.get("/v1/departments/d0").data == {
        "id": "d0",
        "name": "D",
        "parent": "d1",
        "leaders": ["u0"],
        "etag": ANY,
    }


def test_bad_rows_in_any_batch_are_all_named_before_anything_is_written(run, company, table):
    company["people"] += ["u1,Other,d1", '"a,b",Comma,', "nameless,,", "u2,U,d2,u3"]
    company["units"] += ["lost,Lost,nowhere,", "x,X,y,", "y,Y,x,"]
    table.watch()
    result = run(**company)
    assert (result.exit_code, table.commits) == (1, 0)
    named = {line.partition(":")[0] for line in result.stderr.splitlines() if ", line " in line}
    assert named == {f"people.csv, line {n}" for n in (47, 48, 49)} | {f"units.csv, line {n}" for n in (32, 33, 34)}


def test_an_interrupted_import_is_finished_by_running_it_again(run, company, table):
    table.watch().before_commit[3] = crash
    assert "safe to run the import again" in run(**company).stderr
    assert run(**company).stdout.splitlines()[1].split() == ["Users", "25", "0", "20"]


def test_long_rows_are_split_to_fit_the_body_limit(run):
    people = ["id,name", *(f"u{n},{'长' * 250}" for n in range(800))]
    assert json.loads(run("--dry-run", "--json", people=people).stdout)["users"]["created"] == 800


def test_a_file_with_no_rows_is_not_a_success(run):
    result = run(people=["id,name"])
    assert (result.exit_code, "nothing to import" in result.stderr) == (1, True)


def test_a_header_is_explained_with_column(run, empty_site):
    assert run("--column", "Badge=id", "--column", "Who=name", staff=["Badge,Who", "7,Ann"]).exit_code == 0
    assert empty_site.get("/v1/users/7").data["name"] == "Ann"


def plan_of(site, lines, **options):
    content = b64encode("\n".join(lines).encode("utf-16")).decode()
    return site.post("/v1/directory/plan", {"name": "hr.csv", "content": content, **options}).data


def test_the_plan_route_writes_nothing_and_its_batches_do_what_it_forecast(empty_site, company, table):
    table.watch()
    plan = plan_of(empty_site, company["people"])
    assert (table.commits, plan["users"]["created"], plan["problems"]) == (0, 45, [])
    done = [empty_site.post("/v1/directory/import", batch).data for batch in plan["batches"]]
    assert [each["users"]["created"] for each in done] == [20, 20, 5]


def test_a_plan_with_problems_has_the_headers_to_explain_and_no_batches(empty_site):
    lines = ["Badge,Who,email", "7,Ann,"]
    plan = plan_of(empty_site, lines, lists="users")
    assert (list(plan["columns"]), len(plan["problems"]), plan["batches"]) == (["Badge", "Who", "email"], 1, [])
    assert plan_of(empty_site, lines, lists="users", columns={"Badge": "id", "Who": "name"})["users"]["created"] == 1
