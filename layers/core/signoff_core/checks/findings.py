"""Where the checks write what they find."""

from dataclasses import dataclass, field

from signoff_core.model.messages import Message, msg
from signoff_core.model.problems import Problem
from signoff_core.process.graph import Edge, Node


def name(node: Node) -> str:
    """The id that a file shows, and the title that the designer shows."""
    return repr(node.id) if node.title == node.id else f"{node.id!r} ({node.title})"


def about(cell: Node | Edge | None, code: str, message: Message | str) -> Problem:
    """The English text starts with the cell's id. The console shows the step in the parameter `at`."""
    message = msg("common.text", text=message) if isinstance(message, str) else message
    match cell:
        case Node():
            return Problem(code, f"Node {name(cell)}: {message}", cell.id, **message.at(cell).fields())
        case Edge():
            where = f"Edge {cell.id!r} from {cell.source!r} to {cell.target!r}"
            return Problem(code, f"{where}: {message}", cell.source, cell.id, **message.fields())
    return Problem.of(code, message)


@dataclass(slots=True)
class Findings:
    problems: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)

    def refuse(self, cell: Node | Edge | None, code: str, message: Message | str) -> None:
        self.problems.append(about(cell, code, message))

    def warn(self, cell: Node | Edge | None, code: str, message: Message | str) -> None:
        self.warnings.append(about(cell, code, message))

    def idle(self, cell: Node | Edge, keys: tuple[str, ...], reason: Message | str) -> None:
        """Refuse those of the keys that the cell states."""
        for key in keys:
            if key in cell.stated:
                self.refuse(cell, "NO_EFFECT", msg("check.idle", key=key, reason=reason))

    def add(self, found: tuple[list[Problem], list[Problem]]) -> None:
        self.problems += found[0]
        self.warnings += found[1]
