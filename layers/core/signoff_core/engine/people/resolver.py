"""From a rule to the people it names. Steps, eligibility, separation of duties and grants all ask here."""

from collections.abc import Iterable, Iterator
from itertools import islice

from signoff_core.engine.facts import Directory
from signoff_core.engine.people.sources import SOURCES
from signoff_core.engine.run import Run
from signoff_core.model import limits
from signoff_core.model.people import Department, Membership, User
from signoff_core.process.rules import HIGHEST_LEVEL, LEADER_CHAINS, Rule, Strategy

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
        return (user for position in self.positions(rule) for user in position)

    def positions(self, rule: Rule) -> Iterator[tuple[str, ...]]:
        """Yield each person whom the rule names, or the leaders of each level. A role or group has no positions."""
        if rule.strategy in LEADERS:
            for start in islice(self._ids(rule), limits.ASSIGNEES_PER_VISIT):
                chain = list(self._chain(start, rule.level))
                # A level above the top of the tree means the top.
                levels = chain if rule.strategy in LEADER_CHAINS else chain[-1:]
                yield from (department.leaders for department in levels if department.leaders)
        elif rule.strategy not in MEMBERSHIPS:
            yield from ((user,) for user in self._ids(rule))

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
