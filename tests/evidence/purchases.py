"""A request with a little of everything in its history."""

from decimal import Decimal

from tests.support.graphs import Graph

SETTINGS = {"material_fields": ["amount"], "separation": {"distinct": [["manager", "finance"]]}}
DATA = {"amount": Decimal("12.50"), "urgent": True, "lines": ["ink", "纸"], "salary": 7}


def graph(**finance):
    drawn = Graph().approval("manager", "ann", title="Manager")
    return drawn.approval("finance", "bob", fieldPermissions={"amount": "write", **finance}).line()


def finished(site):
    site.publish(graph(), settings=SETTINGS)
    request = site.start(DATA, business_key="PO-1")
    site.approve(request, "ann", comment="Fine")
    site.approve(request, "bob", data={"amount": 13})
    site.pass_minutes(5)
    assert site.approve(request, "ann", "bob")["status"] == "approved"
    return request


def export(caller, request, query=""):
    answer = caller.get(f"/v1/instances/{request}/evidence{query}")
    assert answer.status == 200, answer.content
    return answer
