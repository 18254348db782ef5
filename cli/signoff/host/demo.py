"""The company, definitions and requests that `signoff serve --demo` starts with, made through the SDK."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple, Self, Unpack

from msgspec import Struct, structs

from signoff.client import Client, models
from signoff.client.tasks import Details
from signoff.host.assets import EXAMPLES
from signoff_core.model import exact
from signoff_core.model.exact import Json

_OWNER = "lina"
# The console opens as the first of these.
_PEOPLE = {
    _OWNER: "Head of Engineering. Also designs and administers everything",
    "alex": "Engineer, with a claim to correct",
    "wei": "Engineer, who hands out equipment",
    "sofia": "Finance",
    "fang": "Finance",
    "grace": "Chief financial officer",
    "omar": "Legal",
    "jing": "Human resources",
    "tom": "Procurement",
    "ming": "Chief executive",
    "noah": "Sales, which has no manager yet",
}
_COMMANDS = [
    """request=$(signoff start expense --as alex --input '{"purpose": "Conference", "amount": 5000.01}' --quiet)""",
    "signoff inbox --as lina",
    'signoff approve "$request" --as lina --comment "Enjoy it"',
    'signoff approve "$request" --as sofia',
    'signoff approve "$request" --as fang',
    'signoff show "$request"',
]


class _Example(NamedTuple):
    name: str
    title: str
    description: str
    category: str
    grant: models.Grant


_CATEGORIES = {"money": "Money 财务", "people": "People 人事"}
_ANYONE_STARTS = models.Grant(models.Right.START, "everyone")
_EXAMPLES = [
    _Example("expense", "Expense claim 费用报销", "Above 5,000, finance countersigns.", "money", _ANYONE_STARTS),
    _Example("leave", "Leave 请假", "Long or unpaid leave also goes to HR.", "people", _ANYONE_STARTS),
    _Example(
        "supplier-check",
        "Supplier check 供应商审查",
        "Part of every purchase.",
        "money",
        models.Grant(models.Right.CALL, "everyone"),
    ),
    _Example("purchase", "Purchase 采购", "Signing limits, budgets, and the CFO from 50,000.", "money", _ANYONE_STARTS),
    _Example(
        "onboarding",
        "Onboarding 入职",
        "Accounts, equipment, and a check-in after a week.",
        "people",
        models.Grant(models.Right.START, "dept-leader:company,engineering,finance"),
    ),
]


class DemoUser(Struct):
    id: str
    name: str
    description: str
    token: str


class Demo(Struct):
    users: list[DemoUser]
    commands: list[str]
    """Shell lines that take a new request to approval."""


def seed(client: Client) -> Demo:
    """Commands have fixed keys, so that a start that was cut short is finished by the next. Only tokens are new."""
    names = _hire(client)
    _set_rules(client.acting_as(_OWNER))
    _publish(client.acting_as(_OWNER))
    _fill_desks(client)
    return Demo(list(_sign_in(client, names)), _COMMANDS)


def _example(name: str) -> Json:
    return exact.loads((EXAMPLES / f"{name}.json").read_bytes())


def _hire(client: Client) -> dict[str, str]:
    company = exact.convert(_example("company"), models.DirectoryImportRequest)
    users = [structs.replace(user, permissions=_permissions(user.id)) for user in company.users]
    client.directory.upsert(users=users, departments=company.departments, idempotency_key="demo")
    return {user.id: user.name for user in users}


def _permissions(user_id: str) -> list[str]:
    return list(models.Permission) if user_id == _OWNER else []


def _set_rules(owner: Client) -> None:
    """What is there already is left alone, since someone may have changed it."""
    saved = {each.name for each in owner.tables.list()}
    for name in ("budgets", "doa"):
        if name not in saved:
            owner.tables.save(name, _example(f"tables/{name}") | {"reason": "The demo's example"})
    owner.totals.save("spend", ["cost_centre"], "quarter")
    owner.totals.save("recent", ["$starter.id"], 30)


def _publish(owner: Client) -> None:
    owner.queues.create("accounts", idempotency_key="demo")
    for order, (name, title) in enumerate(_CATEGORIES.items()):
        owner.categories.create(name, title=title, order=order, idempotency_key=f"demo-{name}")
    for name, title, description, category, grant in _EXAMPLES:
        key = f"demo-{name}"
        owner.definitions.create(name, title=title, description=description, category=category, idempotency_key=key)
        owner.definitions.set_grants(name, [models.Grant(models.Right.MANAGE, f"user:{_OWNER}"), grant])
        owner.definitions.publish(name, _example(name), version="1", reason="The demo's example", idempotency_key=key)


class _Request:
    def __init__(self, client: Client, key: str, starter: str, definition: str, data: Json) -> None:
        self._client = client
        self._instance = client.acting_as(starter).instances.start(definition, data, idempotency_key=key).instance

    def then(self, actor: str, action: models.Action = "approve", **details: Unpack[Details]) -> Self:
        task = next(task for task in self._instance.tasks if task.assignee == actor)
        details["idempotency_key"] = "demo"
        self._instance = self._client.acting_as(actor).tasks.act(task.id, action, **details).instance
        return self


def _fill_desks(client: Client) -> None:
    def start(key: str, starter: str, definition: str, **data: Json) -> _Request:
        return _Request(client, f"demo-{key}", starter, definition, data)

    visit = start("approved", "wei", "expense", purpose="上海客户拜访", amount=Decimal("6420.50"), category="Travel")
    visit.then("lina", comment="同意").then("sofia").then("fang", comment="发票已核对")
    start("taken", "alex", "leave", first_day="2027-02-08", days=2).then("lina")
    chair = start("rejected", "alex", "expense", purpose="Massage chair", amount=3900, category="Equipment")
    chair.then("lina", "reject", comment="Please take one of the office's chairs")
    dinner = start("returned", "alex", "expense", purpose="Team dinner", amount=Decimal("860.40"), category="Meals")
    dinner.then("lina", "return", target="start", comment="Please add who was there")
    start("incident", "noah", "expense", purpose="Taxi to the trade fair", amount=Decimal("48.20"), category="Travel")
    start("worker", "lina", "onboarding", name="Priya Nair", job_title="Backend engineer").then("jing")
    servers = start(
        "reviews",
        "wei",
        "purchase",
        item="Two build servers",
        lines=[{"description": "Build server", "qty": 2, "price": 34000}],
        supplier="Harbour Systems",
        quote="HS-2041",
        new_supplier=True,
        justification="Builds wait for up to an hour each afternoon.",
    )
    servers.then("lina", comment="Planned for this quarter").then("ming").then("omar")
    start("long-leave", "wei", "leave", first_day="2027-05-10", days=8, reason="回家探亲")
    start(
        "open", "alex", "expense", purpose="Flights to the Berlin summit", amount=Decimal("1280.90"), category="Travel"
    )


def _sign_in(client: Client, names: dict[str, str]) -> Iterator[DemoUser]:
    for user_id, description in _PEOPLE.items():
        made = client.credentials.create(f"Demo: {names[user_id]}", list(models.Permission), user_id=user_id)
        yield DemoUser(user_id, names[user_id], description, str(made.token))
