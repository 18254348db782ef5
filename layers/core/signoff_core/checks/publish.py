"""Every check, in the order that keeps one fault from being reported as several."""

from dataclasses import dataclass

from signoff_core.checks.uses import references
from signoff_core.model.exact import JsonObject
from signoff_core.model.problems import Analysis, Problem
from signoff_core.model.specification import Frozen, read_specification
from signoff_core.process.compiler import compile_process
from signoff_core.process.graph import Process

_NOTHING_FROZEN = Frozen()


@dataclass(frozen=True, slots=True)
class Report:
    problems: list[Problem]
    """Any of these stops publishing."""
    warnings: list[Problem]
    analysis: Analysis | None
    """None when there are problems."""
    process: Process
    """What could be read of the specification. It can run only when there are no problems."""


def check_specification(document: JsonObject, frozen: Frozen = _NOTHING_FROZEN) -> Report:
    """Check a normalised specification. Raises `InvalidArgument` when it is not a specification at all."""
    process, problems = compile_process(read_specification(document), frozen)
    analysis = Analysis(len(process.nodes) - 2, 0, 0, sorted(references(process).queues))
    return Report(problems, [], None if problems else analysis, process)
