from tests.packages.archives import bring_in, design, drawing, export, inspect, package, race


def test_imports_racing_on_one_inspection_have_one_winner(stack_site):
    bring_in(stack_site, package())
    inspection = inspect(stack_site, package(drawing("bob")))
    rivals = [{"action": "rename", "new_id": name} for name in ("left", "right")]
    winner, loser = race(stack_site, inspection, rivals)
    assert (winner.status, loser.refusal) == (201, (409, "WFPKG_INSPECTION_CONSUMED"))
    assert stack_site.get("/workflow-definitions").data["total"] == 2
    key = winner.json["import"]["target_workflow_id"]
    assert design(stack_site, key)["definitionJson"] == drawing("bob")
    assert inspect(stack_site, export(stack_site, key))["conflict"]["state"] == "identical"
