"""Whether a process can run with no starter."""

from signoff_core import conditions
from signoff_core.process import titles
from signoff_core.process.graph import Process
from signoff_core.process.rules import MANAGERS, Strategy

_STARTER_RULES = (Strategy.STARTER, Strategy.STARTER_LEADER, Strategy.STARTER_LEADERS, *MANAGERS)


def needs_starter(process: Process) -> bool:
    template = process.specification.settings.title_template or ""
    if process.start.incoming or any(name.startswith("$starter") for name in titles.placeholders(template)):
        return True
    returns = (node.data.return_target for node in process.nodes.values())
    by_rule = any(rule.strategy in _STARTER_RULES for rule in process.rules)
    return (
        by_rule or process.start.id in returns or any(conditions.uses_starter(each.tree) for each in process.formulas)
    )
