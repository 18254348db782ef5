"""The company, definitions and requests that `signoff serve --demo` starts with, made through the SDK."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Self, Unpack

from msgspec import Struct, structs

from signoff.client import Client, models
from signoff.client.tasks import Details
from signoff_core.model import exact
from signoff_core.model.exact import Json
from signoff_core.projects import documents, templates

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


_TEMPLATES = ("expense", "leave", "supplier-check", "purchase", "onboarding")
_DEPARTMENT_LEADERS = "dept-leader:company,engineering,finance"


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
    _publish(client.acting_as(_OWNER))
    _fill_desks(client)
    return Demo(list(_sign_in(client, names)), _COMMANDS)


def _hire(client: Client) -> dict[str, str]:
    company = exact.convert(documents.read(templates.FOLDER / "people.yaml", "").value, models.DirectoryImportRequest)
    users = [structs.replace(user, permissions=_permissions(user.id)) for user in company.users]
    client.directory.upsert(users=users, departments=company.departments, idempotency_key="demo")
    return {user.id: user.name for user in users}


def _permissions(user_id: str) -> list[str]:
    return list(models.Permission) if user_id == _OWNER else []


def _publish(owner: Client) -> None:
    """Titles are in both languages. What is published already is left alone, since someone may have changed it."""
    english, chinese = templates.everything("en"), templates.everything("zh")
    for name, category in english.settings.categories.items():
        title = f"{category.title} {chinese.settings.categories[name].title}"
        owner.categories.create(name, title=title, order=category.order, idempotency_key=f"demo-{name}")
    published = {each.name for each in owner.definitions.list() if each.latest_version}
    for name in (name for name in _TEMPLATES if name not in published):
        title = f"{english.processes[name].title} {chinese.processes[name].title}"
        owner.templates.install(name, title=title, publish=True, idempotency_key=f"demo-{name}")
    if "onboarding" not in published:
        grants = [
            models.Grant(models.Right.MANAGE, f"user:{_OWNER}"),
            models.Grant(models.Right.START, _DEPARTMENT_LEADERS),
        ]
        owner.definitions.set_grants("onboarding", grants)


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
    start("taken", "alex", "leave", first_day="2027-02-08", last_day="2027-02-09").then("lina")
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
    start("long-leave", "wei", "leave", first_day="2027-05-10", last_day="2027-05-19", reason="回家探亲")
    start(
        "open", "alex", "expense", purpose="Flights to the Berlin summit", amount=Decimal("1280.90"), category="Travel"
    )


def _sign_in(client: Client, names: dict[str, str]) -> Iterator[DemoUser]:
    for user_id, description in _PEOPLE.items():
        made = client.credentials.create(f"Demo: {names[user_id]}", list(models.Permission), user_id=user_id)
        yield DemoUser(user_id, names[user_id], description, str(made.token))
