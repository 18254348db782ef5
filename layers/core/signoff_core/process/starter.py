"""Whether a process can run with no starter."""

from collections.abc import Iterator

from signoff_core import conditions
from signoff_core.process import titles
from signoff_core.process.formula import Formula
from signoff_core.process.graph import Process
from signoff_core.process.rules import Rule, Strategy

_STARTER_RULES = (Strategy.STARTER, Strategy.STARTER_LEADER, Strategy.STARTER_LEADERS)


def needs_starter(process: Process) -> bool:
    template = process.specification.settings.title_template or ""
    if process.start.incoming or any(name.startswith("$starter") for name in titles.placeholders(template)):
        return True
    returns = (node.data.return_target for node in process.nodes.values())
    return process.start.id in returns or any(_reads_starter(part) for part in _parts(process) if part)


def _reads_starter(part: Rule | Formula) -> bool:
    if isinstance(part, Formula):
        return conditions.uses_starter(part.tree)
    return part.strategy in _STARTER_RULES or (part.formula is not None and _reads_starter(part.formula))


def _parts(process: Process) -> Iterator[Rule | Formula | None]:
    yield from process.excluded
    yield from (policy.when for policy in process.policies)
    yield from (edge.data.condition for edge in process.edges.values())
    for node in process.nodes.values():
        yield from node.data.all_rules
        yield from node.data.reads
