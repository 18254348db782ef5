"""The checks answer for any drawing, however wrong."""

import re
from decimal import Decimal
from pathlib import Path
from random import Random

from signoff_core.checks import check_specification
from signoff_core.process.nodes import SHAPES, EdgeData
from tests.checks.sketch import KINDS, sketch

VALUES = [
    *(None, True, 0, 1, 2, -1, Decimal("0.5"), "", "x", "x > 1", "a.b", "9999-12-31T23:59:59-23:00", [], {}),
    *("return:S", "return:A1", "return:", "edge", "forbid", "reject", "approve", "skip", "rejected", "escalate"),
    *("countersign", "auto-reject", "auto-approve", "field:x", "field:.", ["approve"], ["user:ann"], {"x": "hidden"}),
]
CONTROLS = [
    {},
    {"title_template": "{x} {.} {$}", "timezone": "UTC"},
    {"policies": [{"name": "p", "when": "x > 1", "require": ["A1"]}], "material_fields": ["x"]},
    {"separation": {"distinct": [["A1", "P1"], ["A1", "A2"]]}},
]


def scribble(random):
    names = ["S", "E", "A1", *(f"{random.choice(list(KINDS))}{random.randint(1, 2)}" for _ in range(4))]
    line = ">".join(["S", *random.sample(names[2:], random.randint(0, 4)), "E"]) if random.random() < 0.8 else ""
    links = [f"{random.choice(names)}{random.choice('>>!')}{random.choice(names)}" for _ in range(random.randint(0, 4))]
    document = sketch(" ".join([line, *links])) | {"settings": random.choice(CONTROLS)}
    graph = document["body"]["graph"]
    for cell in (cell for cell in (*graph["nodes"], *graph["edges"]) if random.random() < 0.3):
        keys = SHAPES.get(cell.get("shape"), EdgeData).__struct_encode_fields__
        holder, key = (cell["data"], random.choice(keys)) if keys else (cell, "data")
        if random.random() < 0.1:
            holder, key = cell, random.choice(list(cell))
        holder[key] = random.choice(VALUES)
    return document


def test_any_drawing_gets_a_report_whose_codes_are_documented():
    pages = (Path(__file__).parents[2] / "docs/reference" / name for name in ("checks.md", "conditions.md"))
    documented = {code for page in pages for code in re.findall(r"`([A-Z_]+)`", page.read_text())}
    for seed in range(1500):
        report = check_specification(scribble(Random(seed)))
        assert (report.analysis is None) == bool(report.problems), seed
        assert {problem.code for problem in report.problems + report.warnings} <= documented, seed
