"""Categories of definitions."""

from msgspec import UNSET

from signoff_core.model.errors import InvalidArgument, StateConflict
from signoff_core.model.messages import msg
from signoff_core.services.call import Call
from signoff_core.services.definitions import lookup
from signoff_core.services.definitions.shelf import Shelf
from signoff_core.services.preconditions import require_match
from signoff_core.services.receipts import once
from signoff_core.store.session import Session
from signoff_core.wire.categories import Category, CategoryResult, CreateCategoryRequest, UpdateCategoryRequest

CATEGORIES = Shelf("category", Category)


def create(call: Call, body: CreateCategoryRequest) -> CategoryResult:
    category = Category(body.name, body.title or body.name, body.order)
    return CategoryResult(
        *once(call, "category.create", "", Category, lambda: CATEGORIES.add(call, body.name, category))
    )


def update(call: Call, name: str, body: UpdateCategoryRequest) -> Category:
    def work() -> Category:
        before = CATEGORIES.find(call.session, name)
        require_match(call, before)
        order = before.order if body.order is UNSET else body.order
        return CATEGORIES.change(call, name, Category(name, body.title or before.title, order))

    return once(call, "category.update", name, Category, work).result


def delete(call: Call, name: str) -> None:
    def work() -> bool:
        require_match(call, CATEGORIES.find(call.session, name))
        CATEGORIES.remove(call, name)
        if members := sum(definition.category == name for definition in lookup.live(call.session)):
            raise StateConflict(msg("library.category_in_use", name=name, count=members))
        return True

    once(call, "category.delete", name, bool, work)


def chosen(session: Session, name: str | None) -> str | None:
    """Check a definition's new category. Writing it again makes a racing deletion start over and see the definition."""
    if not name:
        return None
    category = CATEGORIES.get(session, name)
    if category is None:
        raise InvalidArgument(msg("common.no_such", kind="category", name=name), field="category")
    session.save(CATEGORIES.slot(name), category)
    return name
