"""People, departments, roles, posts and groups. `q` matches the start of an id or a name."""

from collections.abc import Sequence

from signoff.client import models
from signoff.client.connection import Resource
from signoff.client.paging import Listing


class Directory(Resource):
    def upsert(
        self,
        *,
        users: Sequence[models.UserRecord] = (),
        departments: Sequence[models.DepartmentRecord] = (),
        dry_run: bool = False,
        idempotency_key: str | None = None,
    ) -> models.DirectoryImportResult:
        """Create or update up to 1,000 records. One bad record refuses them all."""
        body = {"users": users, "departments": departments, "dry_run": dry_run}
        return self._api.call("POST /v1/directory/import", models.DirectoryImportResult, body=body, key=idempotency_key)

    def plan(self, file: models.DirectoryFile) -> models.DirectoryFilePlan:
        """Read a file and say what importing it would do. Pass each of the plan's `batches` to `upsert`."""
        return self._api.call("POST /v1/directory/plan", models.DirectoryFilePlan, body=file)

    def create_user(self, user: models.UserRecord, *, idempotency_key: str | None = None) -> models.UserResult:
        return self._api.call("POST /v1/users", models.UserResult, body=user, key=idempotency_key)

    def update_user(self, user_id: str, changes: models.UserChanges, *, etag: str | None = None) -> models.UserView:
        return self._api.call("PATCH /v1/users/{user_id}", models.UserView, user_id, body=changes, etag=etag)

    def create_department(
        self, department: models.DepartmentRecord, *, idempotency_key: str | None = None
    ) -> models.DepartmentResult:
        return self._api.call("POST /v1/departments", models.DepartmentResult, body=department, key=idempotency_key)

    def update_department(
        self, department_id: str, changes: models.DepartmentChanges, *, etag: str | None = None
    ) -> models.DepartmentView:
        return self._api.call(
            "PATCH /v1/departments/{department_id}", models.DepartmentView, department_id, body=changes, etag=etag
        )

    def user(self, user_id: str) -> models.UserView:
        return self._api.call("GET /v1/users/{user_id}", models.UserView, user_id)

    def users(
        self, *, q: str | None = None, active: bool | None = None, ids: Sequence[str] | None = None
    ) -> Listing[models.UserView]:
        if ids is not None and not ids:
            # The route reads an empty parameter as no filter.
            return Listing(lambda _limit, _cursor: models.Page([], None))
        return self._api.listing("GET /v1/users", models.UserView, q=q, active=active, ids=ids and ",".join(ids))

    def mentions(self, user_id: str) -> Listing[models.Mention]:
        """The definitions that name the user."""
        return self._api.listing("GET /v1/users/{user_id}/mentions", models.Mention, user_id)

    def department(self, department_id: str) -> models.DepartmentView:
        return self._api.call("GET /v1/departments/{department_id}", models.DepartmentView, department_id)

    def departments(self, *, q: str | None = None) -> Listing[models.DepartmentView]:
        return self._api.listing("GET /v1/departments", models.DepartmentView, q=q)

    def department_members(self, department_id: str) -> Listing[models.UserView]:
        return self._api.listing("GET /v1/departments/{department_id}/members", models.UserView, department_id)

    def roles(self, *, q: str | None = None) -> Listing[models.LabelView]:
        return self._api.listing("GET /v1/roles", models.LabelView, q=q)

    def role_members(self, role: str) -> Listing[models.UserView]:
        return self._api.listing("GET /v1/roles/{role_id}/members", models.UserView, role)

    def posts(self, *, q: str | None = None) -> Listing[models.LabelView]:
        return self._api.listing("GET /v1/posts", models.LabelView, q=q)

    def post_members(self, post: str) -> Listing[models.UserView]:
        return self._api.listing("GET /v1/posts/{post_id}/members", models.UserView, post)

    def groups(self, *, q: str | None = None) -> Listing[models.LabelView]:
        return self._api.listing("GET /v1/groups", models.LabelView, q=q)

    def group_members(self, group: str) -> Listing[models.UserView]:
        return self._api.listing("GET /v1/groups/{group_id}/members", models.UserView, group)
