"""`signoff test` on 200 scenarios, from the start of its process."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure, in_turns, timed
from signoff.projects import starting, writing
from signoff_core.projects import documents

_SCENARIOS = 200


def measure(directory: Path) -> Iterator[Figure]:
    starting.init(directory, ["purchase"], "en")
    (directory / "tests" / "supplier-check.yaml").unlink()
    file = directory / "tests" / "purchase.yaml"
    shipped = documents.read(file, file.name).value
    writing.write(file, shipped | {"scenarios": (shipped["scenarios"] * _SCENARIOS)[:_SCENARIOS]}, "tests")
    command = [str(Path(sys.executable).with_name("signoff")), "test", str(directory)]
    (seconds,) = in_turns(lambda: timed(lambda: subprocess.run(command, check=True, capture_output=True)), rounds=3)
    yield Figure(f"{_SCENARIOS} purchase scenarios", f"{seconds:.1f} s", budget="under 10 s", met=seconds < 10)
