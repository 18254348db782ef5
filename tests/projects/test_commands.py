"""A project's life, through the command line."""

import json
from xml.etree import ElementTree

import pytest
import yaml
from jsonschema import Draft202012Validator

from signoff.projects import testing
from signoff_core.model import exact
from signoff_core.projects import documents
from tests.cli.running import command_line, run
from tests.support.site import Site
from tests.support.templates import PROJECT

PUBLISH = "workflows:definitions:publish"
SERVERS = {"item": "Servers", "lines": [{"qty": 1, "price": 30000}], "supplier": "Harbour", "quote": "Q-1"}


@pytest.fixture
def site(empty_site):
    return empty_site.hire(**PROJECT.people.stated())


@pytest.fixture
def cli(site, monkeypatch, tmp_path):
    """It is in a folder with the purchase template as the project `p`. Back-tests run while it waits."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("signoff.client.jobs.time.sleep", lambda _: site.settle())
    assert run("init", "p", "--template", "purchase").ok
    return command_line(site, monkeypatch)


def edit(tmp_path, file, old, new):
    path = tmp_path / "p" / file
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    return next(number for number, line in enumerate(path.read_text().splitlines(), 1) if new.splitlines()[-1] in line)


def standing(site):
    def of(name):
        path = f"/v1/workflow-definitions/{name}"
        grants = sorted(map(exact.canonical, site.get(f"{path}/grants").data["grants"]))
        return site.items(f"{path}/versions")[0]["content_digest"], grants

    return {
        each["name"]: (each["title"], each["category"], *of(each["name"]))
        for each in site.items("/v1/workflow-definitions")
    }


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_template_checks_cleanly_passes_its_scenarios_and_fits_the_schemas(tmp_path, language):
    assert run("init", tmp_path, "--template", "all", "--language", language).ok
    checked = run("check", tmp_path, "--json").json
    assert checked["problems"] + [each for each in checked["warnings"] if each["code"] != "CALENDAR_INCOMPLETE"] == []
    assert run("test", tmp_path).out.splitlines() == ["19 passed, 0 failed."]
    for path in [*tmp_path.glob("*.yaml"), *tmp_path.glob("[a-z]*/*.yaml")]:
        schema = (path.parent / path.read_text("utf-8").splitlines()[0].partition("$schema=")[2]).read_text("utf-8")
        Draft202012Validator(json.loads(schema)).validate(json.loads(exact.dumps(documents.read(path, "").value)))
    assert yaml.safe_load((tmp_path / ".github/workflows/signoff.yml").read_text())["jobs"]


def test_a_project_round_trips_with_the_designer_and_gives_a_second_installation_the_same(
    site, cli, tmp_path, monkeypatch
):
    assert cli("init", "q", "--template", "all").ok
    assert cli("test", "q").ok
    assert cli("plan", "q").code == 4
    assert cli("apply", "q", "--yes").ok
    assert cli("apply", "q", "--yes").ok.endswith("No changes.\n")
    assert cli("pull", "q").ok == "The files already match the installation.\n"

    path = "/workflow-definitions/expense"
    drawing = site.post(f"{path}/draft", {}).data["definitionJson"]
    drawing["nodes"][1] |= {
        "x": exact.loads("12.5"),
        "data": drawing["nodes"][1]["data"] | {"title": "No", "x-note": "010"},
    }
    assert site.put(path, {"definitionJson": drawing, "name": "Claims"}).data
    assert site.post(f"{path}/publish", {}).data
    grants = [{"right": "MANAGE", "subject": "user:lina"}, {"right": "CALL", "subject": "definition:purchase"}]
    assert site.put("/v1/workflow-definitions/supplier-check/grants", {"grants": grants}).data
    assert cli("pull", "q").ok.splitlines() == [
        f"Wrote q/processes/{name}.yaml" for name in ("expense", "supplier-check")
    ]
    assert cli("plan", "q").ok == "No changes.\n"

    second = Site.open(tmp_path / "second").hire(**PROJECT.people.stated())
    assert cli("pull", "fresh").ok
    assert command_line(second, monkeypatch)("apply", "fresh", "--yes").ok
    ids = [each.get("/v1/workflow-definitions/purchase").data["id"] for each in (site, second)]
    assert repr(standing(second)).replace(ids[1], ids[0]) == repr(standing(site))
    assert second.items("/v1/queues")[0]["name"] == "accounts"


def test_a_changed_threshold_fails_a_scenario_and_the_plan_names_the_requests(site, cli, tmp_path):
    assert cli("apply", "p", "--yes").ok
    number = site.instance(site.start(SERVERS, "purchase", "alex"))["number"]
    edit(tmp_path, "processes/purchase.yaml", "amount >= 50000", "amount >= 500")
    failed = cli("test", "p", "--junit", "out.xml")
    assert failed.code == 1
    assert "FAILED tests/purchase.yaml:" in failed.out
    failure = ElementTree.parse(tmp_path / "out.xml").find("testcase/failure").text
    assert "Expected: waiting []\nHappened: waiting [grace]" in failure
    assert "manager: lina was asked by the rule starter-managers-until" in failure
    planned = cli("plan", "p")
    assert (planned.code, "WEAKENS" in planned.out) == (4, False)
    assert f"{number} Purchase: Servers: would also go to CFO approval (grace)" in planned.out


def test_apply_asks_and_weakens_a_control_only_by_name(site, cli, tmp_path):
    assert cli("apply", "p", stdin="n\n").code == 1
    assert site.items("/v1/queues") == site.items("/v1/workflow-definitions") == []
    assert cli("apply", "p", stdin="y\n").ok
    edit(tmp_path, "processes/purchase.yaml", "amount >= 50000", "amount >= 90000")
    edit(tmp_path, "tables/budgets.yaml", "40000", "41000")
    name = "policy:From 50,000 up, the CFO approves"
    refused = cli("apply", "p", "--yes")
    assert (refused.code, f"--confirm '{name}'" in refused.err) == (1, True)
    assert site.get("/v1/tables/budgets").data["version"] == 1
    assert cli("apply", "p", stdin=f"{name}\ny\n").ok
    assert site.get("/v1/workflow-definitions/purchase").data["latest_version"] == "2"


def test_apply_overwrites_nothing_that_has_changed_since_the_plan_and_deletes_nothing(site, cli, tmp_path):
    assert cli("apply", "p", "--yes").ok
    theirs = PROJECT.tables["budgets"].content() | {"rows": [{"when": ["-"], "then": [7]}]}
    assert site.put("/v1/tables/budgets", theirs).data
    assert site.put("/v1/tables/other", theirs).data
    refused = cli("apply", "p", "--yes")
    assert (refused.code, "tables/budgets since your last plan" in refused.err) == (1, True)
    assert "left alone: tables/other" in cli("plan", "p").out
    assert cli("apply", "p", "--yes").ok
    assert [(each["name"], each["version"]) for each in site.items("/v1/tables")] == [
        ("budgets", 3),
        ("doa", 1),
        ("other", 1),
    ]


def test_a_new_sub_process_is_published_with_its_caller(site, cli, tmp_path):
    assert cli("apply", "p", "--yes").ok
    edit(tmp_path, "processes/supplier-check.yaml", "Vet the supplier", "Look into them")
    assert cli("apply", "p", "--yes").ok
    assert site.items("/v1/workflow-definitions/purchase/versions")[0]["subprocesses"]["supplier"]["version"] == "2"


def test_a_grant_for_someone_unknown_stops_apply_before_anything_is_written(site, cli, tmp_path):
    edit(tmp_path, "processes/purchase.yaml", "subject: everyone", "subject: 'user:zed'")
    refused = cli("apply", "p", "--yes")
    assert (refused.code, "zed" in refused.err, site.items("/v1/tables")) == (1, True, [])


def test_a_reviewed_change_is_held_once_and_the_plan_is_empty_after_its_approval(site, cli, tmp_path):
    assert site.patch("/v1/users/sofia", {"permissions": ["workflows:definitions:read", PUBLISH]}).data
    assert cli("init", "r", "--template", "change-review").ok
    (tmp_path / "r/processes/change-review.yaml").rename(tmp_path / "p/processes/change-review.yaml")
    edit(tmp_path, "tables/budgets.yaml", "inputs:", "review: change-review\ninputs:")
    assert cli("apply", "p", "--yes", "--as", "sofia").ok
    edit(tmp_path, "tables/budgets.yaml", "40000", "41000")
    assert ["Held for review" in cli("apply", "p", "--yes", "--as", "sofia").ok for _ in range(2)] == [True, True]
    (task,) = site.by("fang").items("/v1/tasks")
    site.approve(task["instance_id"], "fang", "grace")
    site.settle()
    assert cli("plan", "p").ok == "No changes.\n"


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("processes/purchase.yaml", "category: money", "catagory: money", "no such key"),
        ("processes/purchase.yaml", "title: Purchase\n", "title: Purchase\ntitle: Again", "appears twice"),
        ("processes/purchase.yaml", "right: START", "right: BEGIN", "'START'"),
        ("processes/purchase.yaml", "{source: cfo, target: order}", "{source: cfo, target: odrer}", "odrer"),
        ("totals/spend.yaml", "period: quarter", "period: fortnight", "period"),
        ("totals/spend.yaml", "period: quarter", "period: quarter\ntimezone: Mars", "Mars"),
        ("totals/spend.yaml", "period: quarter", "period: quarter\nreview: nobody", "no process"),
        ("totals/spend.yaml", "period: quarter", "period: quarter\nreview: purchase", "cannot review"),
        ("processes/purchase.yaml", "summary_fields:", "sumary_fields:", "sumary_fields"),
        (
            "processes/purchase.yaml",
            "{source: cfo, target: order}",
            "{source: cfo, target: order, order: 1}",
            "under data",
        ),
        ("tests/purchase.yaml", "- reject: grace", "- expect: {status: running, waiting: }", "has no value"),
        ("tests/purchase.yaml", "- reject: grace", "- advance: 999999w", "10 years"),
        ("tables/doa.yaml", "rows:", "rows: @", "not YAML"),
        ("tests/purchase.yaml", "- reject: grace", "- refuse: grace", "no such key"),
        ("people.yaml", "id: noah,", "id: noah, manager: nemo,", "nemo"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_line(cli, tmp_path, file, old, new, said):
    line = edit(tmp_path, file, old, new + "\n" * old.endswith("\n"))
    checked = cli("check", "p")
    assert checked.code == 1
    assert [each for each in checked.out.splitlines() if each.startswith(f"{file}:{line}: ") and said in each], (
        checked.out
    )


def test_a_process_that_cannot_be_created_is_one_mistake(cli, tmp_path):
    line = edit(tmp_path, "processes/purchase.yaml", "category: money", "category: MONEY")
    assert cli("check", "p").out.splitlines() == [
        f"processes/purchase.yaml:{line}: There is no category 'MONEY'",
        "1 problem, 0 warnings.",
    ]


def test_check_looks_across_files_and_strict_fails_on_a_warning(cli, tmp_path):
    edit(tmp_path, "processes/purchase.yaml", "role:procurement", "user:nemo")
    assert [cli("check", "p", *flags).code for flags in ([], ["--strict"])] == [0, 1]
    (tmp_path / "p/tables/doa.yaml").unlink()
    assert "UNKNOWN_TABLE" in cli("check", "p").out


def test_files_as_editors_save_them_mean_the_same(cli, tmp_path):
    assert cli("apply", "p", "--yes").ok
    tables, totals = tmp_path / "p/tables", tmp_path / "p/totals"
    (tables / "doa.json").write_text(json.dumps(PROJECT.tables["doa"].content(), indent="\t"), "utf-8-sig")
    (tables / "doa.yaml").unlink()
    (totals / "spend.yaml").write_text((totals / "spend.yaml").read_text(), "utf-16", newline="\r\n")
    (totals / "recent.yaml").rename(totals / "recent.YML")
    assert cli("plan", "p").ok == "No changes.\n"


def test_scenarios_shared_among_processes_give_the_same_report(cli, tmp_path, monkeypatch, capfd):
    edit(tmp_path, "processes/purchase.yaml", "amount >= 50000", "amount >= 500")
    alone = cli("test", "p", "--junit", "alone.xml")
    monkeypatch.setattr(testing, "_LEAST_SHARE", 1)
    monkeypatch.setattr(testing.os, "cpu_count", lambda: 3)
    shared = cli("test", "p", "--junit", "shared.xml")
    assert (shared.code, shared.out) == (1, alone.out)
    assert (tmp_path / "shared.xml").read_text() == (tmp_path / "alone.xml").read_text()
    assert capfd.readouterr() == ("", "")


def test_a_bare_word_is_text_and_an_alias_cannot_fill_the_memory(tmp_path):
    path = tmp_path / "a.yaml"
    path.write_text("[NO, on, 010, 17:30, 2027-01-01, 0.10, '1', ~]")
    value = documents.read(path, "a").value
    assert value == ["NO", "on", "010", "17:30", "2027-01-01", exact.loads("0.10"), "1", None]
    path.write_text(documents.text_of([*value, "1e3"], ".yaml"))
    assert documents.read(path, "a").value == [*value, "1e3"]
    for depth in (100, 1_000_000):
        path.write_text("[" * depth)
        with pytest.raises(documents.Mistakes, match="nest"):
            documents.read(path, "a")
    path.write_text("&a [*a, *a]")
    with pytest.raises(documents.Mistakes, match="too many values"):
        documents.read(path, "a")


def test_every_action_can_be_a_step_and_what_nothing_covers_is_reported(cli, tmp_path):
    steps = [
        {"delegate": {"by": "lina", "user": "wei"}},
        {"resolve": "wei"},
        {"add-signers": {"by": "lina", "users": ["omar"], "position": "before"}},
        {"remove-signers": {"by": "lina", "users": ["omar"]}},
        {"copy": {"by": "lina", "users": ["jing"]}},
        {"return": {"by": "lina", "target": "start"}},
        {"resubmit": "alex"},
        {"approve": "lina"},
        {"claim": "sofia"},
        {"approve": "fang", "refused": "STATE_CONFLICT"},
        {"release": "sofia"},
        {"transfer": {"by": "tom", "user": "jing"}},
        {"approve": "jing"},
        {"recall": "jing"},
        {"expect": {"waiting": ["fang", "jing", "sofia"], "incidents": []}},
        {"withdraw": "alex"},
        {"expect": {"status": "cancelled"}},
    ]
    scenario = {
        "name": "All",
        "starter": "alex",
        "input": SERVERS | {"lines": [{"qty": 1, "price": 5}]},
        "steps": steps,
    }
    (tmp_path / "p/tests/purchase.yaml").write_text(yaml.safe_dump({"process": "purchase", "scenarios": [scenario]}))
    lines = cli("test", "p").out.splitlines()
    assert lines[-1] == "2 passed, 0 failed.", lines
    assert "No scenario covers table doa: row 2, 3" in lines
    assert "No scenario covers process supplier-check: vetting" in lines


def test_init_overwrites_nothing_and_names_the_templates(cli):
    assert "already has signoff.yaml" in cli("init", "p").err
    assert "access-request" in cli("init", "q", "--template", "holiday").err


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_template_of_the_gallery_installs_and_publishes(site, language):
    for each in site.get(f"/v1/templates?language={language}").data["items"]:
        made = site.post(f"/v1/templates/{each['name']}/install", {"language": language, "publish": True})
        assert (made.data["definition"]["latest_version"], made.data["definition"]["title"]) == ("1", each["title"])
    assert site.post("/v1/templates/purchase/install", {}).status == 409


def test_a_project_with_no_sample_people_is_not_warned_about_them(cli, tmp_path):
    (tmp_path / "p/people.yaml").unlink()
    assert cli("check", "p", "--strict").ok == "0 problems, 0 warnings.\n"


@pytest.mark.parametrize(
    ("file", "moved"),
    [
        ("processes/purchase.yaml", "Processes/new.yaml"),
        ("processes/purchase.yaml", "processes/new.yaml.txt"),
        ("processes/purchase.yaml", "new.yaml"),
        ("tables/doa.yaml", "table/new.yaml"),
        ("tests/purchase.yaml", "test/new.yaml"),
    ],
)
def test_a_file_in_the_wrong_place_is_named(cli, tmp_path, file, moved):
    (tmp_path / "p" / moved).parent.mkdir(exist_ok=True)
    (tmp_path / "p" / moved).write_bytes((tmp_path / "p" / file).read_bytes())
    checked = cli("check", "p")
    assert (checked.code, f"{moved}:1: This would not be read" in checked.out) == (1, True)


def test_trying_again_after_a_conflict_does_not_overwrite_the_other_change(site, cli, tmp_path, monkeypatch):
    assert cli("apply", "p", "--yes").ok
    edit(tmp_path, "processes/purchase.yaml", "subject: everyone", "subject: role:hr")
    path, theirs = "/v1/workflow-definitions/purchase/grants", [{"right": "START", "subject": "role:finance"}]
    monkeypatch.setattr("typer.confirm", lambda *_, **__: site.put(path, {"grants": theirs}).data)
    assert [cli("apply", "p").code, cli("apply", "p", "--yes").code] == [1, 1]
    assert [each["subject"] for each in site.get(path).data["grants"]] == ["role:finance"]


def test_a_table_that_is_not_yet_in_effect_keeps_its_date(site, cli, tmp_path):
    assert cli("apply", "p", "--yes").ok
    assert site.put(
        "/v1/tables/budgets", PROJECT.tables["budgets"].content() | {"effective_from": "2999-01-01T00:00:00Z"}
    ).data
    assert cli("pull", "p").ok
    assert cli("plan", "p").ok == "No changes.\n"
    edit(tmp_path, "tables/budgets.yaml", "2999-01-01", "2998-01-01")
    assert cli("apply", "p", "--yes").ok
    assert site.get("/v1/tables/budgets").data["effective_from"].startswith("2998")


def test_a_mistyped_starter_does_not_pass_for_a_refusal(cli, tmp_path):
    scenario = {"name": "Typo", "starter": "alx", "refused": "INVALID_ARGUMENT"}
    (tmp_path / "p/tests/typo.json").write_text(json.dumps({"process": "purchase", "scenarios": [scenario]}))
    tested = cli("test", "p")
    assert (tested.code, "people.yaml" in tested.out) == (1, True)
