"""A valid call of every operation, on the furnished installation. They succeed one by one, and in this order."""

from base64 import b64encode
from typing import Any, NamedTuple
from urllib.parse import quote
from uuid import uuid4

from tests.api.document import OPERATIONS
from tests.api.fixtures import DATA, GRANTS, LATER, SCHEMA, TABLE, flow
from tests.api.transfers import FORM, form
from tests.support.graphs import one_step

BPMN = """<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:f="http://flowable.org/bpmn">
<process id="p"><startEvent id="s"/><userTask id="a" f:assignee="ann"/><endEvent id="e"/>
<sequenceFlow id="f1" sourceRef="s" targetRef="a"/><sequenceFlow id="f2" sourceRef="a" targetRef="e"/>
</process></definitions>"""


class Call(NamedTuple):
    path: tuple
    body: Any
    query: str
    user: str | None
    outsider: int
    """The status for a person of the namespace who has no right and no part in anything."""
    neighbour: int
    """The status for the same caller in another namespace."""
    refusal: int | None = None
    """Set where success takes a secret that works once. `tests/sessions` and the browser tests have those."""

    def target(self, name):
        values, parts = iter(self.path), OPERATIONS[name].path.split("/")
        return "/".join(quote(next(values), safe="") if "{" in part else part for part in parts) + f"?{self.query}"

    def send(self, name, caller, headers=None):
        headers = FORM if isinstance(self.body, bytes) else headers
        return caller.request(OPERATIONS[name].method, self.target(name), self.body, key=str(uuid4()), headers=headers)


def call(*path, body=None, query="", by=None, outsider=403, neighbour=None):
    return Call(path, body, query, by, outsider, neighbour or (404 if path else 200))


def unseen(*path, **options):
    return call(*path, outsider=404, **options)


def valid_calls(ids):
    groups = (
        _anyone,
        _sessions,
        _notifications,
        _reviews,
        _directory,
        _requests,
        _operations,
        _packages,
        _definitions,
        _designer,
        _library,
        _tables,
        _admin,
    )
    return {name: each for group in groups for name, each in group(ids).items()}


def _anyone(_):
    names = "check_health get_openapi get_sign_in get_me get_constraints list_evidence_keys"
    return {name: call(outsider=200) for name in names.split()}


def _reviews(ids):
    return {
        "list_reviews": call(),
        "get_review": call("table", "doa"),
        "set_review": call("table", "doa", body={"process": None}),
        "get_change": unseen(ids.change),
        "list_templates": call(),
        "install_template": call("travel", body={"publish": True}, neighbour=201),
    }


def _notifications(_):
    return {
        "list_messages": call(query="user=ann"),
        "get_preferences": call(by="ann", outsider=200),
        "save_preferences": call(by="ann", body={"digest": False}, outsider=200),
        "list_chats": call(),
        "get_slack_manifest": call(query="api_url=https://signoff.example.com"),
        "connect_chat": call("teams", body={"url": "http://127.0.0.1:1/teams"}, neighbour=200),
        "get_chat": call("teams", neighbour=200),
        "test_chat": call("teams", body={"user": "ann"}),
        "disconnect_chat": call("teams", neighbour=200),
        "take_chat_callback": call("slack", "0" * 32, body={}, outsider=401, neighbour=401)._replace(refusal=401),
    }


def _sessions(ids):
    def without_secret(status, **body):
        return call(body=body, outsider=status, neighbour=status)._replace(refusal=status)

    return {
        "create_session": call(),
        "list_sessions": call(outsider=200),
        "sign_out": call(outsider=200),
        "end_session": unseen(ids.session),
        "get_sign_in_options": call(outsider=200),
        "get_session_settings": call(),
        "update_session_settings": call(body={"idle_minutes": 60}),
        "invite_users": call(body={"users": ["ann"]}),
        "request_mail_code": call(body={"email": "ann@example.com"}, outsider=202, neighbour=202),
        "confirm_mail_code": without_secret(401, email="ann@example.com", code="12345678"),
        "start_provider_sign_in": without_secret(400, issuer="https://id.example.com"),
        "finish_provider_sign_in": without_secret(401, state="state", code="code"),
        "create_first_account": without_secret(401, code="code", name="Ada", email="ada@example.com"),
    }


def _directory(ids):
    people = {"users": [{"id": "new", "name": "New", "department": "it"}], "departments": [{"id": "it", "name": "IT"}]}
    return {
        "import_directory": call(body=people),
        "plan_directory_file": call(body={"name": "staff.csv", "content": "aWQsbmFtZQphLEE="}),
        **{f"list_{kind}": call(outsider=200) for kind in ("users", "departments", "roles", "posts", "groups")},
        "get_user": call("fay", outsider=200),
        "get_department": call("finance", outsider=200),
        "list_user_mentions": call("fay"),
        "create_user": call(body={"id": "added", "name": "Added"}, neighbour=201),
        "update_user": call("fred", body={"email": "fred@example.org"}),
        "create_department": call(body={"id": "added", "name": "Added"}, neighbour=201),
        "update_department": call("finance", body={"name": "Money"}),
        "list_department_members": call("finance", outsider=200),
        "list_role_members": call("finance", outsider=200),
        "list_post_members": call("cfo", outsider=200),
        "list_group_members": call("audit", outsider=200),
        "create_delegation": call(body={"user": "bob", "deputy": "cat", "ends_at": LATER}, neighbour=400),
        "list_delegations": call(query="everyone=true"),
        "delete_delegation": unseen(ids.delegation),
    }


def _requests(ids):
    start = {"definition": "acme-flow", "input": DATA, "title": "Desks", "business_key": "K"}
    batch = {"items": [{"task_id": ids.batch_task, "action": "reject"}]}
    return {
        "list_startable": call(by="stu", outsider=200),
        "list_start_candidates": unseen("acme-chosen", query="node=A", by="stu"),
        "compute_start_fields": unseen("acme-flow", body={"data": DATA}, by="stu"),
        "get_start_form": unseen("acme-flow", by="stu"),
        "preview_request": unseen("acme-flow", body={"input": DATA}, by="stu"),
        "start_instance": call(body=start, by="stu", neighbour=404),
        "list_instances": call(by="stu", outsider=200),
        "get_instance": unseen(ids.request, by="ann"),
        "get_history": unseen(ids.finished, by="ann"),
        "compute_fields": unseen(ids.request, body={"data": DATA}, by="ann"),
        "get_progress": unseen(ids.request, by="ann"),
        "get_evidence": unseen(ids.finished, by="stu"),
        "urge_instance": unseen(ids.request, body={"comment": "Please"}, by="stu"),
        "comment_on_instance": unseen(ids.request, body={"comment": "Why?"}, by="ann"),
        "begin_attachment": unseen(ids.request, body={"name": "quote.pdf", "size": 9}, by="stu"),
        "complete_attachment": unseen(ids.request, ids.upload, by="stu"),
        "list_attachments": unseen(ids.request, by="ann"),
        "get_attachment": unseen(ids.request, ids.attachment, by="ann"),
        "remove_attachment": unseen(ids.request, ids.attachment, by="stu"),
        "begin_upload": call(body={"name": "quote.pdf", "size": 9}, by="stu", outsider=201, neighbour=201),
        "complete_upload": unseen(ids.upload, by="stu"),
        "migrate_instance": unseen(ids.request, body={"version": "v2", "node_map": {"A": "A"}}),
        "withdraw_instance": unseen(ids.withdrawn, body={"reason": "Mistake"}, by="stu"),
        "cancel_instance": unseen(ids.cancelled, body={"reason": "Mistake"}),
        "restore_instance": unseen(ids.archived, body={}),
        "list_tasks": call(by="ann", outsider=200),
        "list_task_candidates": unseen(ids.task, by="ann"),
        "get_task": unseen(ids.task, by="ann"),
        "act_on_task": unseen(ids.task, "approve", body={"data": {"amount": 11}}, by="ann"),
        "act_on_tasks": call(body=batch, by="ann", outsider=200),
        "reassign_task": unseen(ids.reassigned_task, body={"user": "bob"}),
    }


def _operations(ids):
    return {
        "list_incidents": call(outsider=200),
        "list_incident_candidates": unseen(ids.incident),
        "get_incident": unseen(ids.incident),
        "retry_incident": unseen(ids.incident, body={"data": {"amount": 1}}),
        "assign_incident": unseen(ids.assigned_incident, body={"users": ["bob"]}),
        "cancel_incident": unseen(ids.cancelled_incident, body={"reason": "Mistake"}),
        "create_queue": call(body={"name": "new"}, neighbour=201),
        "list_queues": call(),
        "lease_work": call("acme-queue"),
        "extend_lease": call(ids.work, body={"lease_token": ids.lease, "seconds": 600}),
        "complete_work": call(ids.work, body={"lease_token": ids.lease, "output": {"paid": True}}),
        "fail_work": call(ids.failing_work, body={"lease_token": ids.failing_lease, "message": "Down"}),
        "start_job": call(body={"kind": "handover", "user": "ann", "successor": "bob"}, neighbour=400),
        "list_jobs": call(outsider=200),
        "get_job": unseen(ids.job),
        "get_job_report": unseen(ids.job),
        "download_export": unseen(ids.export),
        "resume_job": unseen(ids.failed_job),
        "cancel_job": unseen(ids.failed_job),
        "get_insight": unseen("acme-flow"),
        "get_insight_csv": unseen("acme-flow"),
    }


def _packages(ids):
    resolved = {"inspection_id": ids.inspection, "resolution": {"action": "keep_existing"}}
    return {
        "export_package": unseen("acme-flow"),
        "inspect_package": call(body=form(ids.package), neighbour=201),
        "get_package_inspection": call(ids.inspection),
        "import_package": call(body=resolved, neighbour=404),
        "get_package_import": call(ids.package_import),
        "convert_model": call(body={"source": BPMN}),
    }


def _definitions(ids):
    version = {"version": "v3", "reason": "Faster", "specification": flow(timeoutMinutes=5, timeoutAction="remind")}
    return {
        "create_workflow_definition": call(body={"name": "new"}, neighbour=201),
        "list_workflow_definitions": call(),
        "get_workflow_definition": unseen(ids.definition),
        "publish_workflow_version": unseen(ids.definition, body=version),
        "list_workflow_versions": unseen(ids.definition),
        "get_workflow_version": unseen(ids.definition, "v1"),
        "retire_workflow_version": unseen(ids.definition, "v1", body={"reason": "Replaced"}),
        "diff_workflow_versions": unseen(ids.definition, query="from=v1&to=v2"),
        "diff_draft": unseen(ids.definition, body={"from": "v1", "specification": flow(commentRequired=True)}),
        "rename_fields": unseen(
            ids.definition, body={"specification": flow(), "renames": [{"path": ["amount"], "name": "total"}]}
        ),
        "parse_conditions": call(body={"conditions": ["amount > 1 and not urgent == true", "a >"]}, outsider=200),
        "get_grants": unseen(ids.definition),
        "set_grants": unseen(ids.definition, body={"grants": [*GRANTS, {"right": "DESIGN", "subject": "everyone"}]}),
        "validate_specification": call(body={"specification": flow()}),
    }


def _designer(_):
    drawing = {"definitionJson": one_step("bob").drawing(), "options": {"timeout_ms": 60_000}}
    return {
        "list_designs": call(),
        "create_design": call(body={"name": "Drawn", "code": "drawn", **drawing}),
        "get_design": unseen("acme-draft"),
        "save_design": unseen("acme-draft", body=drawing),
        "publish_design": unseen("acme-draft", body={}),
        "reopen_design": unseen("acme-flow", body={}),
        "discard_design_draft": unseen("acme-reopened"),
        "copy_design": call("acme-flow", body={"code": "copied"}),
        "disable_design": unseen("acme-flow"),
        "enable_design": unseen("acme-flow"),
        "delete_design": unseen("acme-draft"),
    }


def _library(_):
    record = ("acme-collection", "acme-record")
    return {
        "create_form": call(body={"name": "new", "schema": SCHEMA}, neighbour=201),
        "list_forms": call(),
        "get_form": call("acme-form"),
        "update_form": call("acme-form", body={"schema": {**SCHEMA, "required": ["amount"]}}),
        "list_form_versions": call("acme-form"),
        "get_form_version": call("acme-form", "1"),
        "delete_form": call("acme-unused"),
        "create_collection": call(body={"name": "new", "form": "acme-form"}, neighbour=400),
        "list_collections": call(),
        "get_collection": call("acme-collection"),
        "create_record": call("acme-collection", body={"data": DATA}),
        "list_records": call("acme-collection"),
        "get_record": call(*record),
        "update_record": call(*record, body={"data": {"amount": 2}}),
        "delete_record": call(*record),
        "create_category": call(body={"name": "new"}, neighbour=201),
        "list_categories": call(),
        "get_category": call("acme-category"),
        "update_category": call("acme-category", body={"order": 2}),
        "delete_category": call("acme-category"),
        "create_expression": call(body={"name": "new", "expression": "amount > 2"}, neighbour=201),
        "list_expressions": call(),
        "get_expression": call("acme-expression"),
        "update_expression": call("acme-expression", body={"expression": "amount > 3"}),
        "delete_expression": call("acme-expression"),
    }


def _tables(ids):
    sheet = {"name": "t.csv", "content": b64encode(b"when amount (number),then rate (number)\n-,1").decode()}
    return {
        "save_table": call("doa", body=TABLE, neighbour=200),
        "check_table": call("doa", body=TABLE, neighbour=200),
        "read_table_file": call("doa", body=sheet, neighbour=200),
        "list_tables": call(),
        **{name: call("doa") for name in ("get_table", "list_table_versions", "get_table_file")},
        "get_table_version": call("doa", "1"),
        "save_total": call("spend", body={"period": "year"}, neighbour=200),
        "list_totals": call(),
        "save_calendar": call("office", body={"timezone": "UTC", "hours": {"mon": ["09:00-17:00"]}}, neighbour=200),
        "list_calendars": call(),
        "get_calendar": call("office"),
        **{name: call("spend") for name in ("get_total", "list_total_sums")},
    }


def _admin(ids):
    return {
        "create_credential": call(body={"name": "new", "permissions": ["instances:read"]}, neighbour=201),
        "list_credentials": call(),
        "get_credential": call(ids.credential),
        "revoke_credential": call(ids.credential),
        "list_audit": call(),
        "rotate_evidence_key": call(neighbour=201),
        "create_webhook": call(body={"url": "https://new.invalid/", "types": ["task.*"]}, neighbour=201),
        "list_webhooks": call(),
        "get_webhook": call(ids.webhook),
        "list_deliveries": call(ids.webhook),
        "replay_delivery": call(ids.webhook, ids.delivery),
        "disable_webhook": call(ids.webhook),
        "enable_webhook": call(ids.webhook),
        "delete_webhook": call(ids.webhook),
    }
