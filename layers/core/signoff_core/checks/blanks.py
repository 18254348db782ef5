"""No condition or expression reads a field that may be blank, since that would stop the request."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from typing import NamedTuple

from msgspec import UNSET
from msgspec.structs import replace

from signoff_core.checks import gaps
from signoff_core.checks.filling import Filling, may_be_null
from signoff_core.checks.findings import Findings, about
from signoff_core.checks.formulas import data_shape, fields_written
from signoff_core.conditions import EvaluationError, Expr, Scope, holds, lookup, reads, to_text, tree
from signoff_core.conditions.solver import Claim, Solver, overlaps, shown
from signoff_core.conditions.tree import Path
from signoff_core.conditions.typecheck import faults_of
from signoff_core.model import schemas
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import Json
from signoff_core.model.messages import msg
from signoff_core.model.problems import Remedies
from signoff_core.process.graph import Edge, Node, Process
from signoff_core.process.nodes import Approval, Choice, Copy, Subprocess, Timer
from signoff_core.process.rules import FROM_FIELDS, Rule, Strategy
from signoff_core.process.spans import Span
from signoff_core.process.tables.cells import ANYTHING
from signoff_core.process.tables.table import APPROVERS, Table

CODE = "MISSING_FIELD"

_STEPS_OF_A_READ = 5_000
_STEPS_IN_ALL = 60_000
_STEPS_KEPT_FOR_EACH = 300


class _Site(NamedTuple):
    """An expression, and where the specification has it."""

    expr: Expr
    cell: Node | Edge | None
    setting: tuple[str | int, ...]
    """Its path in the cell's `data`, or with no cell, in `settings`."""
    is_test: bool = False
    prefix: str = ""
    after: tuple[Claim, ...] = ()
    """What the edges before it have found."""
    is_plain_rule: bool = False
    """A `field:` rule. A manager settles its blank by naming people, as for any rule that gives nobody."""
    can_guard: bool = True


def check(process: Process, findings: Findings, tables: Iterable[Table] = ()) -> None:
    """The graph must be one that can run."""
    stated = process.specification.input_type
    if process.schema is None and (stated.form or stated.collection):
        return
    sites = [(node, site) for node in process.nodes.values() for site in _sites(node)]
    policies = [
        _Site(policy.when.tree, None, ("policies", position, "when"), is_test=True)
        for position, policy in enumerate(process.policies)
    ]
    checks = [
        _Site(formula.tree, None, ("validations", position, "check"), can_guard=False)
        for position, (formula, _) in enumerate(process.validations)
    ]
    exclusions = [
        site
        for position, rule in enumerate(process.excluded)
        if rule.formula
        for site in _rule_sites(None, rule, "separation", "exclude", position)
    ]
    judge = _Judge(process, [*(site for _, site in sites), *policies, *checks, *exclusions], findings, tables)
    for node, site in sites:
        judge.examine(site, judge.filling.at(node), node)
    for site in policies:
        judge.examine(site, judge.filling.at_approval())
    for site in checks:
        judge.examine(site, frozenset())
    steps = [judge.filling.at(node) for node in process.nodes.values() if node.is_human_approval]
    for site in exclusions if steps else ():
        judge.examine(site, frozenset.intersection(*steps))


def check_outputs(node: Node, settings: Subprocess, child: Process, findings: Findings) -> None:
    """The `outputs` of a sub-process step, which read the data that the child ends with."""
    sites = [_Site(formula.tree, node, ("outputs", name)) for name, formula in settings.outputs.items()]
    judge = _Judge(child, sites, findings, is_own=False)
    for site in sites:
        judge.examine(site, judge.filling.at_approval())


def _sites(node: Node) -> Iterator[_Site]:
    match node.data:
        case Choice():
            for edge, claims in gaps.branches(node):
                if edge.data.condition:
                    yield _Site(edge.data.condition.tree, edge, ("condition",), is_test=True, after=claims[:-1])
        case Approval() as step:
            asked = (Claim(step.skip_when.tree, False),) if step.skip_when else ()
            if step.skip_when:
                yield _Site(step.skip_when.tree, node, ("skipWhen",), is_test=True)
            if step.eligible_when:
                yield _Site(step.eligible_when.tree, node, ("eligibleWhen",), is_test=True, after=asked)
            rules = [
                *_rule_sites(node, step.assignee_rule, "assigneeRule"),
                *(
                    s
                    for at, rule in enumerate(step.assignee_rules)
                    for s in _rule_sites(node, rule, "assigneeRules", at)
                ),
                *_rule_sites(node, step.escalate_to, "escalateTo"),
                *(
                    s
                    for at, rung in enumerate(step.deadlines)
                    for s in _rule_sites(node, rung.to, "deadlines", at, "to")
                ),
                *(_Site(span.formula.tree, node, setting) for setting, span in _spans(step) if span.formula),
                *_rule_sites(node, step.fallback_rule, "emptyAssignee"),
            ]
            yield from (site._replace(after=asked) for site in rules)
        case Timer() as timer:
            key = "delayMinutes" if timer.delay_minutes else "targetTime"
            yield from (_Site(formula.tree, node, (key,)) for formula in timer.reads)
        case Copy(recipients=recipients):
            for position, rule in enumerate(recipients):
                yield from _rule_sites(node, rule, "recipients", position)
        case Subprocess(inputs=inputs):
            yield from (_Site(formula.tree, node, ("inputs", name)) for name, formula in (inputs or {}).items())


def _spans(step: Approval) -> list[tuple[tuple[str | int, ...], Span]]:
    if step.timeout_minutes:
        return [(("timeoutMinutes",), step.timeout_minutes)]
    return [(("deadlines", at, "after"), rung.after) for at, rung in enumerate(step.deadlines)]


def _rule_sites(node: Node | None, rule: Rule | None, *setting: str | int) -> Iterator[_Site]:
    if rule and rule.formula:
        yield _Site(rule.formula.tree, node, setting, bool(rule.authority), f"{rule.strategy}:")
    elif rule and rule.strategy is Strategy.TABLE:
        yield from (_Site(tree.Lookup(name, APPROVERS), node, setting) for name in rule.ids)
    elif rule and rule.strategy in FROM_FIELDS:
        paths = (tuple(field.split(".")) for field in rule.ids)
        yield from (_Site(tree.Field(path), node, setting, is_plain_rule=True) for path in paths if all(path))


def _tested_fields(tables: Iterable[Table]) -> reads.TableInputs:
    """Return the fields that each table's rows test. A table may be given in several versions."""
    tested = defaultdict[str, list[Path]](list)
    for table in tables:
        for position, column in enumerate(table.content.inputs):
            if any(row[position] != ANYTHING for row in table.cells):
                tested[table.name].append(tuple(column.field.split(".")))
    return tested


class _Judge:
    def __init__(
        self,
        process: Process,
        sites: Sequence[_Site],
        findings: Findings,
        tables: Iterable[Table] = (),
        *,
        is_own: bool = True,
    ) -> None:
        self._process, self._findings, self._is_own = process, findings, is_own
        self._shape = data_shape(process)
        self._solver, self._steps = Solver(self._shape, process.zone), _STEPS_IN_ALL
        self._written = frozenset[Path]().union(*(fields_written(process, node) for node in process.nodes.values()))
        gateways = (node for node in process.nodes.values() if node.data.chooses)
        self._leading_to = {edge.id: claims for gateway in gateways for edge, claims in gaps.branches(gateway)}
        self._inputs = _tested_fields(tables)
        read = {path for site in sites for path in self._read_by(site)}
        self._optional = {path: levels for path in read if (levels := self._optional_levels(path))}
        self.filling = Filling(process, self._optional)

    def examine(self, site: _Site, filled: frozenset[Path], node: Node | None = None) -> None:
        """Report each field once, where it can first stop a request."""
        if self._optional.keys().isdisjoint(self._read_by(site)):
            return
        if faults_of(site.expr, None, self._shape, self._process.zone):
            return
        filled = filled.union(*(reads.filled_when(claim.expr, claim.result) for claim in site.after))
        before = gaps.approach_to(self._process, node, self._leading_to) if node else []
        approach = [claim for claim in before if not overlaps(tree.fields(claim.expr), self._written)]
        reported: set[Path] = set()
        for path, after in reads.unguarded(site.expr, self._inputs):
            for level in self._optional.get(path, ()):
                if level not in filled and path not in reported:
                    claims = [*site.after, *(Claim(*test) for test in after)]
                    claims += [Claim(reads.is_blank(holder), False) for holder in sorted(reads.prefixes(level[:-1]))]
                    self._steps += _STEPS_KEPT_FOR_EACH
                    self._solver.allow(_STEPS_OF_A_READ, in_all=self._steps)
                    if not self._solver.impossible([*approach, *claims, Claim(reads.is_blank(level), True)]):
                        reported.add(path)
                        self._report(site, path, level, self._sample([*approach, *claims], level))

    def _read_by(self, site: _Site) -> set[Path]:
        looked_up = (path for each in tree.tables(site.expr) for path in self._inputs.get(each.table, ()))
        return {*tree.fields(site.expr), *looked_up}

    def _optional_levels(self, path: Path) -> list[Path]:
        """The field and the objects around it, as far as their schemas let them be blank."""
        shape = self._shape
        if not path or not shape.declares(path):
            # The type check has let it pass, so it is a field of a row.
            return []

        def is_ensured(level: Path) -> bool:
            if level[0] in shape.computed:
                expr = shape.computed[level[0]]
                read = {each.path for each in reads.unguarded(expr)} & reads.top_fields(expr, shape.schema)
                return not (may_be_null(expr) or any(map(self._optional_levels, read)))
            sources = shape.sources(level)
            if sources == [shape.input]:
                return shape.input.ensures(level)
            return len(level) > 1 and all(source.requires(level) for source in sources)

        return [level for level in sorted(reads.prefixes(path)) if not is_ensured(level)]

    def _sample(self, claims: list[Claim], level: Path) -> Json:
        """Valid data that meets the claims with the field blank, if any is found."""
        if witness := self._solver.find([*claims, Claim(reads.is_blank(level), True)]):
            return witness.data
        # A default fills in a field that is left out, but not one that is null.
        witness = self._solver.find(claims)
        data = deepcopy(witness.data) if witness else None
        if witness and isinstance(holder := lookup(data, level[:-1]), dict):
            holder[level[-1]] = None
            scope = Scope(data, witness.values.get, self._shape.schema, self._process.zone)
            with suppress(InvalidArgument, EvaluationError):
                schemas.validate(self._shape.schema or {}, data, "sample")
                if all(holds(claim.expr, scope) == claim.result for claim in claims):
                    return data
        return UNSET

    def _report(self, site: _Site, path: Path, level: Path, sample: Json) -> None:
        field, shape = ".".join(path), self._shape
        is_declared = level[-1] in shape.names_at(level[:-1])
        if not is_declared:
            message = msg("blanks.free_form", field=field)
        elif sample is UNSET:
            message = msg("blanks.undecided", field=field)
        elif site.is_plain_rule:
            message = msg("blanks.rule", field=field)
        else:
            message = msg("blanks.optional", field=field, sample=shown(sample), guard=to_text(tree.Field(path)))
        if site.cell is None and site.setting[0] == "policies":
            name = self._process.policies[int(site.setting[1])].name
            message = msg("blanks.in_policy", policy=name, fault=message)
        elif site.cell is None and site.setting[0] == "validations":
            message = msg(
                "blanks.in_validation", number=int(site.setting[1]) + 1, field=field, guard=to_text(tree.Field(path))
            )
        levels = sorted(reads.prefixes(path))
        can_require = self._is_own and all(
            each[-1] in shape.input.names_at(each[:-1])
            and not any(schema.get("readOnly") for schema in shape.input.schemas_at(each))
            for each in levels
        )
        text = (
            None
            if site.is_plain_rule or not site.can_guard or path not in tree.fields(site.expr)
            else site.prefix + to_text(reads.guarded(site.expr, path, is_test=site.is_test))
        )
        remedies = Remedies(list(path), can_require, list(site.setting), text)
        problem = replace(about(site.cell, CODE, message), sample=sample, remedies=remedies)
        is_certain = is_declared and sample is not UNSET and not site.is_plain_rule
        (self._findings.problems if is_certain else self._findings.warnings).append(problem)
