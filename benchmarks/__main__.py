"""Prints each figure as a row of a Markdown table. Name parts to run only those; exits 1 if a budget is missed."""

import argparse
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

PARTS = (
    "cost",
    "speed",
    "over_http",
    "purchase",
    "isolation",
    "publish_check",
    "table_check",
    "scenarios",
    "cold_start",
    "memory",
    "scale",
    "dragging",
    "first_screen",
)

parser = argparse.ArgumentParser(prog="make bench ARGS=", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
parts = parser.parse_args().parts or PARTS
if unknown := set(parts) - set(PARTS):
    parser.error(f"there is no part {', '.join(sorted(unknown))}")

print("| Measure | Signoff | Beside it | Ratio | Budget | Met |\n|---|---|---|---|---|---|", flush=True)
missed = False
for part in parts:
    # Beside the checkout, since the system's temporary folder may be in memory, where a sync costs nothing.
    with TemporaryDirectory(dir=Path(__file__).parent, prefix=".run-") as directory:
        for figure in import_module(f"benchmarks.{part}").measure(Path(directory)):
            met = {True: "yes", False: "**no**", None: ""}[figure.met]
            cells = (figure.measure, figure.ours, figure.peer, figure.ratio, figure.budget, met)
            print(f"| {' | '.join(cells)} |", flush=True)
            missed |= figure.met is False
sys.exit(missed)
