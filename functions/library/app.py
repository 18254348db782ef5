"""What definitions refer to by name: forms, collections, categories and saved expressions."""

from signoff_core.http import Api
from signoff_core.model.people import Permission
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import access, categories
from signoff_core.services.definitions.repository import CATEGORIES
from signoff_core.services.resources import binding, collections, expressions, forms
from signoff_core.services.resources.repository import COLLECTIONS, EXPRESSIONS, FORMS
from signoff_core.wire.categories import Category, CategoryResult, CreateCategoryRequest, UpdateCategoryRequest
from signoff_core.wire.collections import (
    Collection,
    CollectionResult,
    CreateCollectionRequest,
    CreateRecordRequest,
    Record,
    RecordResult,
    UpdateRecordRequest,
)
from signoff_core.wire.common import Empty, Page, PageQuery
from signoff_core.wire.expressions import (
    CreateExpressionRequest,
    ExpressionResult,
    SavedExpression,
    UpdateExpressionRequest,
)
from signoff_core.wire.forms import CreateFormRequest, Form, FormResult, FormSummary, FormVersion, UpdateFormRequest

PUBLISH = Permission.DEFINITIONS_PUBLISH

handler = api = Api()


@api.post("/v1/forms", status=201, needs=PUBLISH)
def create_form(call: Call, body: CreateFormRequest) -> FormResult:
    """Store a JSON Schema form."""
    return forms.create(call, body)


@api.get("/v1/forms", shared=True)
def list_forms(call: Call, query: PageQuery) -> Page[FormSummary]:
    """Forms without their schemas, by name."""
    access.require_browsing(call)
    return FORMS.page(call.session, query)


@api.get("/v1/forms/{name}", shared=True)
def get_form(call: Call, name: str) -> Form:
    """A form with its latest schema."""
    access.require_browsing(call)
    return forms.get(call.session, name)


@api.put("/v1/forms/{name}", needs=PUBLISH, conditional=True)
def update_form(call: Call, name: str, body: UpdateFormRequest) -> Form:
    """Change a form. Published versions keep the schema that they froze."""
    return forms.update(call, name, body)


@api.delete("/v1/forms/{name}", needs=PUBLISH, conditional=True)
def delete_form(call: Call, name: str) -> Empty:
    """Delete a form that no collection uses."""
    forms.delete(call, name)
    return Empty()


@api.get("/v1/forms/{name}/versions", shared=True)
def list_form_versions(call: Call, name: str, query: PageQuery) -> Page[FormVersion]:
    """A form's versions, newest first."""
    access.require_browsing(call)
    return forms.versions(call.session, name, query)


@api.get("/v1/forms/{name}/versions/{version}", shared=True)
def get_form_version(call: Call, name: str, version: str) -> FormVersion:
    """One version of a form."""
    access.require_browsing(call)
    return forms.version(call.session, name, version)


@api.post("/v1/collections", status=201, needs=PUBLISH)
def create_collection(call: Call, body: CreateCollectionRequest) -> CollectionResult:
    """Create a collection of records on a stored form."""
    return CollectionResult(*collections.create(call, body))


@api.get("/v1/collections", shared=True)
def list_collections(call: Call, query: PageQuery) -> Page[Collection]:
    """Collections, by name."""
    access.require_browsing(call, Permission.INSTANCES_READ)
    return COLLECTIONS.page(call.session, query)


@api.get("/v1/collections/{name}", shared=True)
def get_collection(call: Call, name: str) -> Collection:
    """A collection."""
    access.require_browsing(call, Permission.INSTANCES_READ)
    return COLLECTIONS.find(call.session, name)


@api.post("/v1/collections/{name}/records", status=201, needs=Permission.INSTANCES_MANAGE)
def create_record(call: Call, name: str, body: CreateRecordRequest) -> RecordResult:
    """Add a record that fits the collection's form."""
    return collections.create_record(call, name, body)


@api.get("/v1/collections/{name}/records", needs=Permission.INSTANCES_READ)
def list_records(call: Call, name: str, query: PageQuery) -> Page[Record]:
    """A collection's records, by id."""
    return collections.records(call.session, name, query)


@api.get("/v1/collections/{name}/records/{record_id}", needs=Permission.INSTANCES_READ)
def get_record(call: Call, name: str, record_id: str) -> Record:
    """A record, with the status of its latest request."""
    return binding.find_record(call.session, name, record_id)


@api.patch("/v1/collections/{name}/records/{record_id}", needs=Permission.INSTANCES_MANAGE, conditional=True)
def update_record(call: Call, name: str, record_id: str, body: UpdateRecordRequest) -> Record:
    """Merge fields into a record on which no request is running."""
    return collections.update_record(call, name, record_id, body.data).result


@api.delete("/v1/collections/{name}/records/{record_id}", needs=Permission.INSTANCES_MANAGE, conditional=True)
def delete_record(call: Call, name: str, record_id: str) -> Empty:
    """Delete a record on which no request is running."""
    collections.delete_record(call, name, record_id)
    return Empty()


@api.post("/v1/categories", status=201, needs=PUBLISH)
def create_category(call: Call, body: CreateCategoryRequest) -> CategoryResult:
    """Create a category of definitions."""
    return CategoryResult(*categories.create(call, body))


@api.get("/v1/categories")
def list_categories(call: Call, query: PageQuery) -> Page[Category]:
    """Categories, by name."""
    access.require_browsing(call)
    return CATEGORIES.page(call.session, query)


@api.get("/v1/categories/{name}")
def get_category(call: Call, name: str) -> Category:
    """A category."""
    access.require_browsing(call)
    return CATEGORIES.find(call.session, name)


@api.put("/v1/categories/{name}", needs=PUBLISH, conditional=True)
def update_category(call: Call, name: str, body: UpdateCategoryRequest) -> Category:
    """Change a category's title or order."""
    return categories.update(call, name, body).result


@api.delete("/v1/categories/{name}", needs=PUBLISH, conditional=True)
def delete_category(call: Call, name: str) -> Empty:
    """Delete an empty category."""
    categories.delete(call, name)
    return Empty()


@api.post("/v1/expressions", status=201, needs=PUBLISH)
def create_expression(call: Call, body: CreateExpressionRequest) -> ExpressionResult:
    """Save an expression under a name."""
    return ExpressionResult(*expressions.create(call, body))


@api.get("/v1/expressions", shared=True)
def list_expressions(call: Call, query: PageQuery) -> Page[SavedExpression]:
    """Saved expressions, by name."""
    access.require_browsing(call)
    return EXPRESSIONS.page(call.session, query)


@api.get("/v1/expressions/{name}", shared=True)
def get_expression(call: Call, name: str) -> SavedExpression:
    """A saved expression."""
    access.require_browsing(call)
    return EXPRESSIONS.find(call.session, name)


@api.put("/v1/expressions/{name}", needs=PUBLISH, conditional=True)
def update_expression(call: Call, name: str, body: UpdateExpressionRequest) -> SavedExpression:
    """Change a saved expression. Graphs keep the text that they copied."""
    return expressions.update(call, name, body).result


@api.delete("/v1/expressions/{name}", needs=PUBLISH, conditional=True)
def delete_expression(call: Call, name: str) -> Empty:
    """Delete a saved expression."""
    expressions.delete(call, name)
    return Empty()
