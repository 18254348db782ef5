"""What an approval's cold start pays for."""

import subprocess
import sys

from signoff.host.assets import ROOT

HEAVY = ("checks", "convert", "evidence", "packages", "sheets", "conditions.solver", "services.definitions.publishing")


def test_the_tasks_function_imports_nothing_that_only_publishing_or_files_need():
    program = "import runpy, sys; runpy.run_path('functions/tasks/app.py'); print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).split()
    assert "signoff_core.engine" in imported
    assert [name for name in HEAVY if f"signoff_core.{name}" in imported] == []
