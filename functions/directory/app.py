"""People, departments, roles, posts, groups and out-of-office rules."""

from signoff_core.http import Api
from signoff_core.model.people import Permission
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import mentions, portal
from signoff_core.services.delegations import rules
from signoff_core.services.directory import editing, importing, lookups
from signoff_core.services.sessions import accounts
from signoff_core.wire.common import Empty, Page, PageQuery
from signoff_core.wire.directory import (
    DelegationQuery,
    DelegationRequest,
    DelegationResult,
    DelegationView,
    DepartmentChanges,
    DepartmentRecord,
    DepartmentResult,
    DepartmentView,
    DirectoryFile,
    DirectoryFilePlan,
    DirectoryImportRequest,
    DirectoryImportResult,
    LabelView,
    Me,
    Mention,
    SearchQuery,
    UserChanges,
    UserQuery,
    UserRecord,
    UserResult,
    UserView,
)

handler = api = Api()


@api.post("/v1/directory/import", needs=Permission.DIRECTORY_WRITE)
def import_directory(call: Call, body: DirectoryImportRequest) -> DirectoryImportResult:
    """Create or update up to 1,000 users and departments.

    One bad record refuses the whole call, and `details.problems` names each.
    """
    with accounts.changing(call, {record.id: record for record in body.users}, dry_run=body.dry_run):
        return importing.run(call, body)


@api.post("/v1/directory/plan", needs=Permission.DIRECTORY_WRITE, changes=False)
def plan_directory_file(call: Call, body: DirectoryFile) -> DirectoryFilePlan:
    """Read a CSV, XLSX or JSON file of people or departments, and say what importing it would do. Nothing is stored."""
    from signoff_core.services.directory import files

    return files.plan(call, body)


@api.get("/v1/me")
def get_me(call: Call) -> Me:
    """The caller, with the permissions that this call has."""
    return lookups.me(call, portal.rights(call))


@api.get("/v1/users")
def list_users(call: Call, query: UserQuery) -> Page[UserView]:
    """List users.

    `q` is the start of an id, a name or a name's last word. `ids` names up to 100, with commas between them.
    """
    return lookups.users(call, query)


@api.get("/v1/users/{user_id}")
def get_user(call: Call, user_id: str) -> UserView:
    """Read a user."""
    return lookups.user(call, user_id)


@api.post("/v1/users", status=201, needs=Permission.DIRECTORY_WRITE)
def create_user(call: Call, body: UserRecord) -> UserResult:
    """Add a user. Unlike an import, this never changes one who exists."""
    with accounts.changing(call, {body.id: body}):
        return editing.create_user(call, body)


@api.patch("/v1/users/{user_id}", needs=Permission.DIRECTORY_WRITE, conditional=True)
def update_user(call: Call, user_id: str, body: UserChanges) -> UserView:
    """Change the stated fields of a user."""
    with accounts.changing(call, {user_id: body}):
        return editing.update_user(call, user_id, body)


@api.get("/v1/users/{user_id}/mentions", needs=Permission.DIRECTORY_WRITE)
def list_user_mentions(call: Call, user_id: str, query: PageQuery) -> Page[Mention]:
    """List the definitions that name a user. A page may be empty and still have a `next_cursor`."""
    return mentions.page(call, user_id, query)


@api.post("/v1/departments", status=201, needs=Permission.DIRECTORY_WRITE)
def create_department(call: Call, body: DepartmentRecord) -> DepartmentResult:
    """Add a department. Unlike an import, this never changes one that exists."""
    return editing.create_department(call, body)


@api.patch("/v1/departments/{department_id}", needs=Permission.DIRECTORY_WRITE, conditional=True)
def update_department(call: Call, department_id: str, body: DepartmentChanges) -> DepartmentView:
    """Change the stated fields of a department."""
    return editing.update_department(call, department_id, body)


@api.get("/v1/departments")
def list_departments(call: Call, query: SearchQuery) -> Page[DepartmentView]:
    """List departments, or those whose id or name starts with `q`."""
    return lookups.departments(call, query)


@api.get("/v1/departments/{department_id}")
def get_department(call: Call, department_id: str) -> DepartmentView:
    """Read a department."""
    return lookups.department(call, department_id)


@api.get("/v1/departments/{department_id}/members")
def list_department_members(call: Call, department_id: str, query: PageQuery) -> Page[UserView]:
    """List a department's own active members."""
    return lookups.members(call, "dept", department_id, query)


@api.get("/v1/roles")
def list_roles(call: Call, query: SearchQuery) -> Page[LabelView]:
    """List the roles that have an active member."""
    return lookups.labels(call, "role", query)


@api.get("/v1/roles/{role_id}/members")
def list_role_members(call: Call, role_id: str, query: PageQuery) -> Page[UserView]:
    """List a role's active members."""
    return lookups.members(call, "role", role_id, query)


@api.get("/v1/posts")
def list_posts(call: Call, query: SearchQuery) -> Page[LabelView]:
    """List the posts that have an active member."""
    return lookups.labels(call, "post", query)


@api.get("/v1/posts/{post_id}/members")
def list_post_members(call: Call, post_id: str, query: PageQuery) -> Page[UserView]:
    """List a post's active members."""
    return lookups.members(call, "post", post_id, query)


@api.get("/v1/groups")
def list_groups(call: Call, query: SearchQuery) -> Page[LabelView]:
    """List the groups that have an active member."""
    return lookups.labels(call, "group", query)


@api.get("/v1/groups/{group_id}/members")
def list_group_members(call: Call, group_id: str, query: PageQuery) -> Page[UserView]:
    """List a group's active members."""
    return lookups.members(call, "group", group_id, query)


@api.post("/v1/delegations", status=201, shared=True)
def create_delegation(call: Call, body: DelegationRequest) -> DelegationResult:
    """Send a person's new tasks to a deputy for a time.

    Someone else's needs `directory:write`.
    """
    return rules.create(call, body)


@api.get("/v1/delegations", shared=True)
def list_delegations(call: Call, query: DelegationQuery) -> Page[DelegationView]:
    """List the out-of-office rules that have not ended.

    They are the caller's own, unless `user` or `everyone` is given, which needs `directory:write`.
    """
    return rules.listed(call, query)


@api.delete("/v1/delegations/{delegation_id}", shared=True)
def delete_delegation(call: Call, delegation_id: str) -> Empty:
    """End an out-of-office rule. Tasks that it has already redirected stay with the deputy."""
    return rules.delete(call, delegation_id).result
