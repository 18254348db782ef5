"""Running a project's scenarios, and what they cover."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

from signoff.cli.output import plain
from signoff.projects import offline
from signoff.projects.playing import Failed, Play
from signoff.projects.scenario_files import ScenarioFile
from signoff_core.engine.events.controls import TableMatched
from signoff_core.engine.events.movement import NodeEntered
from signoff_core.model.times import to_ms
from signoff_core.projects import documents, loading, uses
from signoff_core.projects.documents import Document, Mistake, Mistakes
from signoff_core.projects.model import Project


@dataclass
class Outcome:
    file: str
    name: str
    failure: list[str]
    """Empty if it passed."""


@dataclass
class Report:
    outcomes: list[Outcome] = field(default_factory=list)
    uncovered: list[str] = field(default_factory=list)

    @property
    def failures(self) -> list[Outcome]:
        return [each for each in self.outcomes if each.failure]

    def junit(self) -> bytes:
        counts = {"tests": str(len(self.outcomes)), "failures": str(len(self.failures))}
        suite = ElementTree.Element("testsuite", name="signoff", attrib=counts)
        for outcome in self.outcomes:
            case = ElementTree.SubElement(suite, "testcase", classname=plain(outcome.file), name=plain(outcome.name))
            if lines := [plain(line) for line in outcome.failure]:
                ElementTree.SubElement(case, "failure", message=" ".join(lines[1:3])).text = "\n".join(lines)
        return bytes(ElementTree.tostring(suite, "utf-8", xml_declaration=True))


def scenario_files(folder: Path, project: Project) -> list[tuple[Document, ScenarioFile]]:
    found, mistakes = [], list[Mistake]()
    for path in sorted((folder / "tests").rglob("[!.]*")):
        if path.suffix.lower() not in documents.SUFFIXES:
            continue
        try:
            document = documents.read(path, path.relative_to(folder).as_posix())
            found.append((document, file := loading.validated(document, ScenarioFile)))
            if file.process not in project.processes:
                mistakes.append(document.mistake(["process"], f"The project has no process {file.process!r}"))
        except Mistakes as error:
            mistakes += error.mistakes
    if mistakes:
        raise Mistakes(mistakes)
    return found


def run(folder: Path, project: Project) -> Report:
    """Each scenario has an installation of its own."""
    files, report, covered = scenario_files(folder, project), Report(), set[tuple[str, str | int]]()
    earliest = min((to_ms(scenario.at) for _, file in files for scenario in file.scenarios), default=0)
    with offline.loaded(project, earliest) as (base, _):
        for document, file in files:
            for number, scenario in enumerate(file.scenarios):
                with base.copy(to_ms(scenario.at)) as own:
                    play, failure = Play(own, file.process), []
                    try:
                        play.run(scenario)
                    except Failed as failed:
                        place: list[str | int] = [
                            "scenarios",
                            number,
                            *(() if play.step is None else ("steps", play.step)),
                        ]
                        why = [f"  {reason}" for reason in play.reasons()]
                        failure = [
                            str(document.mistake(place, scenario.name)),
                            *failed.lines,
                            *["Why:"] * bool(why),
                            *why,
                        ]
                    covered.update(_covered_by(play))
                report.outcomes.append(Outcome(document.file, scenario.name, failure))
    report.uncovered = list(_uncovered(project, covered))
    return report


def _covered_by(play: Play) -> Iterator[tuple[str, str | int]]:
    for header, event in play.history():
        if isinstance(event, NodeEntered):
            yield header.definition, event.node_id or ""
        elif isinstance(event, TableMatched):
            yield from ((event.table, row) for row in event.rows)


def _uncovered(project: Project, covered: set[tuple[str, str | int]]) -> Iterator[str]:
    for name, file in project.processes.items():
        if steps := [node for node in uses.outline(file).nodes if (name, node) not in covered]:
            yield f"process {name}: {', '.join(steps)}"
    for name, table in project.tables.items():
        if rows := [str(row) for row in range(1, len(table.rows) + 1) if (name, row) not in covered]:
            yield f"table {name}: row {', '.join(rows)}"
