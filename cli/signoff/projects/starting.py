"""A new project, from the templates."""

from pathlib import Path
from typing import Literal

from signoff.projects import writing
from signoff_core.model.errors import InvalidArgument
from signoff_core.projects import templates, uses
from signoff_core.projects.model import MODELS

_WORKFLOW = """\
# Checks and tests every change, shows the plan of a pull request, and applies main.
# Set the variables SIGNOFF_PACKAGE (what pip installs Signoff from) and SIGNOFF_URL, and the secret SIGNOFF_TOKEN.
name: Processes
on:
  pull_request:
  push:
    branches: [main]
concurrency: processes-${{ github.ref }}
jobs:
  processes:
    runs-on: ubuntu-latest
    env:
      SIGNOFF_PACKAGE: ${{ vars.SIGNOFF_PACKAGE }}
      SIGNOFF_URL: ${{ vars.SIGNOFF_URL }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: {python-version: "3.13"}
      - run: pip install "$SIGNOFF_PACKAGE"
      - run: signoff check . --strict
      - run: signoff test . --junit results.xml
      - if: github.event_name == 'pull_request'
        run: signoff plan . || test $? -eq 4
        env: {SIGNOFF_TOKEN: "${{ secrets.SIGNOFF_TOKEN }}"}
      # .signoff holds what the last apply left, so that this one refuses to overwrite a change made since.
      - if: github.event_name == 'push'
        uses: actions/cache@v4
        with:
          path: .signoff
          key: signoff-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: signoff-
      - if: github.event_name == 'push'
        run: signoff apply . --yes
        env: {SIGNOFF_TOKEN: "${{ secrets.SIGNOFF_TOKEN }}"}
"""


def init(folder: Path, names: list[str], language: Literal["en", "zh"]) -> list[str]:
    """Return the processes that it wrote. It overwrites nothing."""
    everything = templates.everything(language)
    for name in names:
        if name != "all":
            templates.template(name, language)
    project = uses.only(everything, everything.processes if "all" in names else names)
    if taken := [each for each in ("signoff.*", "people.*", "tests", "schemas", *MODELS) if any(folder.glob(each))]:
        raise InvalidArgument(f"{folder} already has {taken[0].replace('*', 'yaml')}. Name an empty or a new folder")
    writing.write(folder / "signoff.yaml", project.settings.stated(), "signoff")
    for kind, name in [("", "people"), *((each, name) for each in MODELS for name in project.parts(each))]:
        document = project.documents[kind, name]
        if language == "en" or not kind:
            writing.write_text(
                folder / document.file, (templates.FOLDER / document.file).read_text("utf-8"), kind or name
            )
        else:
            writing.write(folder / document.file, document.value, kind)
    for name in project.processes:
        writing.write_text(
            folder / "tests" / f"{name}.yaml", (templates.FOLDER / "tests" / f"{name}.yaml").read_text("utf-8"), "tests"
        )
    extras = {folder / ".github/workflows/signoff.yml": _WORKFLOW}
    for queue in project.settings.queues:
        extras[folder / "workers" / f"{queue}.py"] = (Path(__file__).with_name("workers") / f"{queue}.py").read_text(
            "utf-8"
        )
    for path, text in extras.items():
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")
    writing.write_schemas(folder)
    return sorted(project.processes)
