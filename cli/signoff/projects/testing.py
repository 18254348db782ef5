"""Running a project's scenarios, and what they cover."""

import os
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from signoff.cli.output import plain
from signoff.projects import offline
from signoff.projects.playing import Failed, Play
from signoff.projects.scenario_files import Scenario, ScenarioFile
from signoff_core.engine.events.controls import TableMatched
from signoff_core.engine.events.movement import NodeEntered
from signoff_core.model.times import to_ms
from signoff_core.projects import documents, loading, uses
from signoff_core.projects.documents import Document, Mistake, Mistakes
from signoff_core.projects.model import Project

_LEAST_SHARE = 40
"""Fewer scenarios take less time than another process needs to start."""


@dataclass
class Outcome:
    file: str
    name: str
    failure: list[str]
    """Empty if it passed."""


@dataclass
class Report:
    outcomes: list[Outcome]
    uncovered: list[str]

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


class _Case(NamedTuple):
    document: Document
    process: str
    number: int
    scenario: Scenario


class _Played(NamedTuple):
    outcomes: list[Outcome]
    covered: set[tuple[str, str | int]]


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
    """Each scenario has an installation of its own, so many of them are shared among the machine's cores."""
    cases = _cases(folder, project)
    shares = max(1, min(os.cpu_count() or 1, len(cases) // _LEAST_SHARE))
    if shares == 1:
        played = [_play(project, cases, 0, 1)]
    else:
        with ProcessPoolExecutor(shares - 1, get_context("spawn")) as pool:
            others = [pool.submit(_play_share, folder, share, shares) for share in range(1, shares)]
            played = [_play(project, cases, 0, shares), *(each.result() for each in others)]
    outcomes = [played[at % shares].outcomes[at // shares] for at in range(len(cases))]
    return Report(outcomes, list(_uncovered(project, set().union(*(each.covered for each in played)))))


def _cases(folder: Path, project: Project) -> list[_Case]:
    return [
        _Case(document, file.process, number, scenario)
        for document, file in scenario_files(folder, project)
        for number, scenario in enumerate(file.scenarios)
    ]


def _play_share(folder: Path, share: int, shares: int) -> _Played:
    project = loading.load(folder)
    return _play(project, _cases(folder, project), share, shares)


def _play(project: Project, cases: list[_Case], share: int, shares: int) -> _Played:
    played, earliest = _Played([], set()), min((to_ms(case.scenario.at) for case in cases), default=0)
    with offline.loaded(project, earliest) as (base, _):
        for case in cases[share::shares]:
            with base.copy(to_ms(case.scenario.at)) as own:
                play = Play(own, case.process)
                played.outcomes.append(Outcome(case.document.file, case.scenario.name, _failure(play, case)))
                played.covered.update(_covered_by(play))
    return played


def _failure(play: Play, case: _Case) -> list[str]:
    try:
        play.run(case.scenario)
    except Failed as failed:
        place: list[str | int] = ["scenarios", case.number, *(() if play.step is None else ("steps", play.step))]
        why = [f"  {reason}" for reason in play.reasons()]
        return [str(case.document.mistake(place, case.scenario.name)), *failed.lines, *["Why:"] * bool(why), *why]
    return []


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
