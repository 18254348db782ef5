"""Categories of definitions."""

from msgspec import UNSET

from signoff_core.model.errors import InvalidArgument, StateConflict
from signoff_core.model.messages import msg
from signoff_core.services.common.call import Call
from signoff_core.services.common.preconditions import require_match
from signoff_core.services.common.runner import command
from signoff_core.services.definitions import lookup
from signoff_core.services.definitions.repository import CATEGORIES
from signoff_core.store.session import Session
from signoff_core.wire.categories import Category, CreateCategoryRequest, UpdateCategoryRequest


@command("category.create")
def create(call: Call, body: CreateCategoryRequest) -> Category:
    return CATEGORIES.add(call, body.name, Category(body.name, body.title or body.name, body.order))


@command("category.update", "{name}")
def update(call: Call, name: str, body: UpdateCategoryRequest) -> Category:
    before = CATEGORIES.find(call.session, name)
    require_match(call, before)
    order = before.order if body.order is UNSET else body.order
    return CATEGORIES.change(call, name, Category(name, body.title or before.title, order))


@command("category.delete", "{name}")
def delete(call: Call, name: str) -> bool:
    require_match(call, CATEGORIES.find(call.session, name))
    CATEGORIES.remove(call, name)
    if members := sum(definition.category == name for definition in lookup.live(call.session)):
        raise StateConflict(msg("library.category_in_use", name=name, count=members))
    return True


def chosen(session: Session, name: str | None) -> str | None:
    """Check a definition's new category. Writing it again makes a racing deletion start over and see the definition."""
    if not name:
        return None
    category = CATEGORIES.get(session, name)
    if category is None:
        raise InvalidArgument(msg("common.no_such", kind="category", name=name), field="category")
    CATEGORIES.items.save(session, category, name)
    return name
