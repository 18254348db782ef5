"""Searching and exporting as a caller does."""

import csv
import io
from urllib.parse import urlencode, urlsplit

from tests.jobs.driving import begin_job
from tests.support.graphs import Graph

SCHEMA = {
    "type": "object",
    "properties": {
        "item": {"type": "string", "title": "Item"},
        "vendor": {"type": "string"},
        "amount": {"type": "number", "title": "Amount"},
        "needed": {"type": "string", "format": "date"},
        "lines": {"type": "array", "items": {"type": "object"}},
    },
}


def publish_purchase(site, name="flow", version="v1", **settings):
    """Ann approves without seeing the vendor, and then Bob."""
    graph = Graph().approval("A", "ann", fieldPermissions={"vendor": "hidden"}).approval("B", "bob").line()
    usual = {"title_template": "Buy {item}", "summary_fields": ["vendor", "amount"]}
    return site.publish(graph, name, version, schema=SCHEMA, settings=usual | settings)


def found(caller, **filters):
    return [each["id"] for each in caller.items(f"/v1/instances?{urlencode(filters)}")]


def exported(site, caller, of="requests", **request):
    path = begin_job(caller, "export", of=of, **request)
    site.settle()
    return site.get(urlsplit(caller.get(f"{path}/download").data["url"]).path).content


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))
