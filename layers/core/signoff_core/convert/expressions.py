"""Conditions in EL, XPath and FEEL, as far as they say what our own language can."""

import re
from decimal import Decimal

from signoff_core import conditions
from signoff_core.conditions import Expr, tree
from signoff_core.convert.reads import tree_with
from signoff_core.convert.report import Unsupported, excerpt
from signoff_core.convert.sketch import Sketch
from signoff_core.model import limits
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg

NUMERIC = re.compile(r"-?\d{1,30}(\.\d{1,8})?", re.ASCII)

_TEXT = r"""(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')"""
_NAME = r"[^\W\d][\w.]*"
_NAMED = rf"\s*['\"]?({_NAME})['\"]?\s*"
_VALUE = rf"\s*({_TEXT}|-?[\w.]+)\s*"
_VARIABLES = r"(?:var|vars|variables):"
_WORDS = {"eq": "==", "ne": "!=", "lt": "<", "gt": ">", "le": "<=", "ge": ">=", "div": "/"}

# Each foreign spelling, and ours. `x == null ? null : x` stands for a read that tolerates a missing field.
_SPELLINGS = [
    (re.compile(pattern), ours)
    for pattern, ours in (
        (rf"({_TEXT})\.equals\(\s*({_NAME})\s*\)", r"(\2 == \1)"),
        (rf"{_TEXT}|`[^`]*`", r"\g<0>"),
        (rf"({_NAME})\.equals\({_VALUE}\)", r"(\1 == \2)"),
        (rf"{_VARIABLES}getOrDefault\({_NAMED},{_VALUE}\)", r"(\1 == null ? \2 : \1)"),
        (rf"(?:{_VARIABLES}get|execution\.getVariable)\({_NAMED}\)", r"(\1 == null ? null : \1)"),
        (rf"{_VARIABLES}contains\({_NAMED},{_VALUE}\)", r"(\1 != null && \1 contains \2)"),
        (rf"{_VARIABLES}convertByType\({_NAMED},{_VALUE}\)", r"\2"),
        (rf"(?:\w+:)?getDataObject\({_NAMED}\)", r"\1"),
        (r"(true|false)\(\s*\)", r"\1"),
        # EL's `not` binds tighter than ours.
        (r"not\b(?!\s+in\b)", "!"),
        *((rf"{word}\b", mark) for word, mark in _WORDS.items()),
        (r"===?", "=="),
        (r"!==", "!="),
        (r"[=!<>]=|[\w.$]+", r"\g<0>"),
        ("=", "=="),
        (r"(?s).", r"\g<0>"),
    )
]
_FEEL_WORD = r"(?!(?:and|or|not|in|if|then|else|between|instance|true|false|null|contains|div|mod)\b)\w+"
_FEEL_NAME = re.compile(rf"{_TEXT}|`[^`]*`|\b((?!\d){_FEEL_WORD}(?: +{_FEEL_WORD})+)\b(?!\s*\()")
_NOT_KEPT = ("PROCESS_STATUS", "PROCESS_REASON", "PROCESS_START_TIME", "PROCESS_DEFINITION_NAME")
_STARTER = tree.Fact("starter", "id")


def is_expression(text: str) -> bool:
    return text.lstrip().startswith("=") or "${" in text or "#{" in text


def parse(source: str) -> Expr:
    """The expression as it is written, with nothing adapted."""
    text = source.strip()
    if len(text) > limits.CONDITION_CHARACTERS:
        raise Unsupported(msg("convert.expression_too_long", limit=limits.CONDITION_CHARACTERS))
    is_el = text.startswith(("${", "#{")) and text.endswith("}")
    try:
        return conditions.parse(_respelled(text[2:-1] if is_el else _with_names_quoted(text)))
    except conditions.ParseError:
        raise Unsupported(msg("convert.expression_is_code", text=excerpt(source))) from None


def tolerant(path: tree.Path) -> Expr:
    """A field that reads as null when it is missing."""
    return tree.Conditional(tree.Compare("==", tree.Field(path), tree.NULL), tree.NULL, tree.Field(path))


def translate(sketch: Sketch, element: str, source: str, starter: str | None = None) -> Expr:
    return adapt(sketch, element, parse(source), starter)


def condition(sketch: Sketch, element: str, source: str, starter: str | None = None) -> Expr:
    """A branch's condition. A person is asked for one that cannot be converted."""
    try:
        return translate(sketch, element, source, starter)
    except Unsupported as obstacle:
        return sketch.questions.condition("condition", element, msg("convert.ask_condition", reason=obstacle.reason))


def skip_condition(sketch: Sketch, element: str, source: str, starter: str | None = None) -> JsonObject:
    try:
        expr = translate(sketch, element, source, starter)
    except Unsupported as obstacle:
        expr = sketch.questions.condition("skip", element, msg("convert.ask_skip", reason=obstacle.reason))
    return {} if expr == tree.Truth(False) else {"skipWhen": conditions.to_text(expr)}


def adapt(sketch: Sketch, element: str, expr: Expr, starter: str | None = None) -> Expr:
    """Spell out what EL does by itself: coerce text, and compare with null. `starter` is a variable for their id."""
    return _Adapter(sketch, element, ("PROCESS_START_USER_ID", starter)).visit(expr)


def _with_names_quoted(text: str) -> str:
    """A name in FEEL may hold spaces. Text with neither `=` before it nor a comparison in it is only prose."""
    if not re.search("[=<>]", text):
        return text
    return _FEEL_NAME.sub(
        lambda found: f"`{' '.join(found[1].split())}`" if found[1] else found[0], text.removeprefix("=")
    )


def _respelled(text: str) -> str:
    parts, at = [], 0
    while at < len(text):
        found, ours = next((found, ours) for pattern, ours in _SPELLINGS if (found := pattern.match(text, at)))
        parts.append(found.expand(ours))
        at = found.end()
    return "".join(parts)


def _tolerated(expr: Expr) -> tree.Field | None:
    match expr:
        case tree.Conditional(otherwise=tree.Field(path) as field) if expr == tolerant(path):
            return field
    return None


class _Adapter:
    def __init__(self, sketch: Sketch, element: str, starter_names: tuple[str | None, ...]) -> None:
        self.sketch, self.element, self.starter_names = sketch, element, starter_names

    def visit(self, expr: Expr) -> Expr:
        match expr:
            case _ if field := _tolerated(expr):
                return self.visit(field)
            case tree.Field(path):
                return self._field(path)
            case tree.Compare():
                return self._comparison(expr)
        return tree_with(expr, [self.visit(part) for part in tree.children(expr)])

    def _field(self, path: tree.Path) -> Expr:
        if path[0] in _NOT_KEPT:
            raise Unsupported(msg("convert.built_in_variable", name=path[0]))
        return _STARTER if len(path) == 1 and path[0] in self.starter_names else tree.Field(path)

    def _comparison(self, expr: tree.Compare) -> Expr:
        left, right = self.visit(expr.left), self.visit(expr.right)
        if expr.op in ("in", "contains") or expr.null_tested is not None:
            return tree.Compare(expr.op, left, right)
        compared = tree.Compare(expr.op, self._coerced(left, right, expr.op), self._coerced(right, left, expr.op))
        optional = [new for old, new in ((expr.left, left), (expr.right, right)) if _tolerated(old) and new != _STARTER]
        if not optional:
            return compared
        # Null differs from every value, and is neither above nor below any.
        if expr.op == "!=":
            return tree.Logic("or", (*(tree.Compare("==", side, tree.NULL) for side in optional), compared))
        return tree.Logic("and", (*(tree.Compare("!=", side, tree.NULL) for side in optional), compared))

    def _coerced(self, value: Expr, other: Expr, op: str) -> Expr:
        """A literal in the type of what it is compared with."""
        kind = "string" if other == _STARTER else None
        if isinstance(other, tree.Field):
            kind = self.sketch.declared.get(".".join(other.path), {}).get("type")
        match value:
            case tree.Const(Decimal()) | tree.Truth() if kind == "string" and op in ("==", "!="):
                return tree.Const(conditions.to_text(value))
            case tree.Const("true" | "false" as word) if kind != "string":
                if kind is None and isinstance(other, tree.Field):
                    message = msg("convert.now_boolean", field=".".join(other.path), text=word)
                    self.sketch.report.changed(self.element, message, field=other.path[0])
                return tree.Truth(word == "true")
            case tree.Const(str() as text) if NUMERIC.fullmatch(text):
                if kind in ("number", "integer") or (kind is None and op not in ("==", "!=")):
                    return tree.Const(Decimal(text))
        return value
