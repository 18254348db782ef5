"""From a rule to the people it names. Steps, eligibility, separation of duties and grants all ask here."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from signoff_core.engine.facts import Directory
from signoff_core.engine.people import authority
from signoff_core.engine.people.sources import SOURCES
from signoff_core.engine.run import Run
from signoff_core.model import limits
from signoff_core.model.people import Department, Membership, User
from signoff_core.process.rules import HIGHEST_LEVEL, LEADER_CHAINS, MANAGERS, Rule, Strategy
from signoff_core.process.tables.table import APPROVERS

MEMBERSHIPS: dict[Strategy, Membership] = {
    Strategy.ROLE: "role",
    Strategy.POST: "post",
    Strategy.GROUP: "group",
    Strategy.FIELD_GROUP: "group",
    Strategy.DEPT: "dept",
    Strategy.DEPT_TREE: "dept",
}
LEADERS = (Strategy.DEPT_LEADER, Strategy.STARTER_LEADER, *LEADER_CHAINS)


class Resolver:
    """Resolves the rules that need only the directory."""

    def __init__(self, directory: Directory) -> None:
        self.directory = directory
        self._named: dict[Rule, frozenset[str]] = {}

    def people(self, rule: Rule) -> Iterator[str]:
        """Yield user ids in the rule's order. They can repeat, and can name someone who is inactive or unknown."""
        if kind := MEMBERSHIPS.get(rule.strategy):
            names = self.directory.subtrees(rule.ids) if rule.strategy is Strategy.DEPT_TREE else self._ids(rule)
            return (user for name in names for user in self.directory.members(kind, name))
        return chain.from_iterable(self.positions(rule))

    def positions(self, rule: Rule) -> Iterator[tuple[str, ...]]:
        """Yield each person whom the rule names, or the leaders of each level. A role or group has no positions."""
        if rule.strategy in LEADERS:
            for start in islice(self._ids(rule), limits.ASSIGNEES_PER_VISIT):
                upward = list(self._chain(start, rule.level))
                # A level above the top of the tree means the top.
                levels = upward if rule.strategy in LEADER_CHAINS else upward[-1:]
                yield from (department.leaders for department in levels if department.leaders)
        elif rule.strategy not in MEMBERSHIPS:
            yield from zip(self._ids(rule))

    def covers(self, rule: Rule, user: User, *, denial: bool = False) -> bool:
        """Return whether the rule gives the user. A denial of a department also covers its sub-departments."""
        if rule.strategy is Strategy.DEPT_TREE or (denial and rule.strategy is Strategy.DEPT):
            above = (department.parent for department in self._chain(user.department, limits.DIRECTORY_RECORDS))
            return user.department in rule.ids or any(parent in rule.ids for parent in above)
        if kind := MEMBERSHIPS.get(rule.strategy):
            # A role may have thousands of members, so the person is tested and the role is not listed.
            held = {"role": user.roles, "post": user.posts, "group": user.groups, "dept": (user.department,)}
            return not set(self._ids(rule)).isdisjoint(held[kind])
        if rule not in self._named:
            self._named[rule] = frozenset(self.people(rule))
        return user.id in self._named[rule]

    def _ids(self, rule: Rule) -> Iterable[str]:
        """Return the users or groups that a rule names, or the departments whose leaders it asks for."""
        return rule.ids

    def _chain(self, department_id: str | None, levels: int) -> Iterator[Department]:
        for _ in range(levels):
            department = self.directory.department(department_id) if department_id else None
            if department is None:
                return
            yield department
            department_id = department.parent


class StepResolver(Resolver):
    """Also resolves the rules that read an instance's starter, choices or data."""

    def __init__(self, run: Run, node_id: str) -> None:
        super().__init__(run.facts)
        self._run, self._node_id = run, node_id

    def expanded(self, rules: Iterable[Rule]) -> Iterator[Rule]:
        """Yield the rules, with each `table:` rule replaced by those of its matching row."""
        for rule in rules:
            if rule.strategy is Strategy.TABLE:
                yield from (Rule(text) for name in rule.ids for text in self._run.look_up(name, APPROVERS))
            else:
                yield rule

    def people(self, rule: Rule) -> Iterator[str]:
        if rule.strategy is Strategy.TABLE:
            return (user for each in self.expanded([rule]) for user in self.people(each))
        return super().people(rule)

    def positions(self, rule: Rule) -> Iterator[tuple[str, ...]]:
        """Each entry of a table's row is a position, even a post that nobody holds, since the row demands it."""
        if rule.strategy is Strategy.TABLE:
            for each in self.expanded([rule]):
                yield from list(self.positions(each)) or [tuple(islice(self.people(each), limits.ASSIGNEES_PER_VISIT))]
        elif rule.strategy in MANAGERS:
            yield from ((user.id,) for user in self._managers(rule))
        else:
            yield from super().positions(rule)

    def covers(self, rule: Rule, user: User, *, denial: bool = False) -> bool:
        covers = super().covers
        return any(covers(each, user, denial=denial) for each in self.expanded([rule]))

    def last_manager(self, rule: Rule) -> User | None:
        """Return the manager at whom `starter-managers-until` stops, or None if none has the authority."""
        return next((user for user in self._managers(rule)[-1:] if self._has_authority(user, rule)), None)

    def _managers(self, rule: Rule) -> list[User]:
        chain: list[User] = []
        user = self._run.user(self._run.state.header.starter)
        while (
            len(chain) < (HIGHEST_LEVEL if rule.authority else rule.level)
            and user
            and (user := self._run.user(user.manager))
        ):
            chain.append(user)
            if self._has_authority(user, rule):
                break
        # A level above the top means the top.
        return chain[-1:] if rule.strategy is Strategy.STARTER_MANAGER else chain

    def _has_authority(self, user: User, rule: Rule) -> bool:
        return rule.authority is not None and user.active and authority.has(self._run, user, rule.authority)

    def leaders_above_starter(self) -> list[str]:
        """Return the nearest level's active leaders, apart from the starter."""
        starter = self._run.user(self._run.state.header.starter)
        for department in self._chain(starter.department if starter else None, HIGHEST_LEVEL):
            users = self.directory.users([user for user in department.leaders if not starter or user != starter.id])
            if found := [user for user in department.leaders if user in users and users[user].active]:
                return found
        return []

    def _ids(self, rule: Rule) -> Iterable[str]:
        source = SOURCES.get(rule.strategy)
        return source(self._run, self._node_id, rule) if source else rule.ids
