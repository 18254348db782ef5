"""`signoff inbox`, `approve` and `reject`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from signoff.cli.files import parse_json
from signoff.cli.instances import report
from signoff.cli.options import AsJson, Assignees, Connect, Key, chosen_people, connected
from signoff.cli.output import print_json, print_table, say, summary_text
from signoff_core.model.errors import InvalidArgument, NotFound
from signoff_core.wire.tasks import TaskOrder

if TYPE_CHECKING:
    from signoff.client import Client


@connected
def inbox(
    connect: Connect,
    done: Annotated[bool, typer.Option("--done", help="List the tasks that were acted on instead.")] = False,
    q: Annotated[str | None, typer.Option("--search", "-q", metavar="TEXT", help="A number, or some words.")] = None,
    definition: Annotated[str | None, typer.Option(help="Only this definition's.")] = None,
    starter: Annotated[str | None, typer.Option(metavar="USER", help="Only this person's requests.")] = None,
    sort: Annotated[TaskOrder, typer.Option(help="The order.")] = "newest",
    as_json: AsJson = False,
) -> None:
    """List the tasks that wait for you."""
    with connect() as client:
        _person(client)
        tasks = list(
            client.tasks.list(state="done" if done else "open", q=q, definition=definition, starter=starter, sort=sort)
        )
    if as_json:
        print_json(tasks)
    elif not tasks:
        say("No finished tasks." if done else "No open tasks.")
    elif done:
        closed = [(task.id, task.closed_at, task.outcome, task.node_title, task.number, task.title) for task in tasks]
        print_table(("TASK", "CLOSED", "OUTCOME", "STEP", "NUMBER", "TITLE"), closed)
    else:
        rows = [
            (
                task.id,
                task.created_at,
                task.starter,
                task.node_title,
                task.number,
                task.title,
                summary_text(task.summary),
            )
            for task in tasks
        ]
        print_table(("TASK", "SINCE", "FROM", "STEP", "NUMBER", "TITLE", "SUMMARY"), rows)


def _deciding(action: Literal["approve", "reject"], done: str) -> Callable[..., None]:
    @connected
    def decide(
        connect: Connect,
        task: Annotated[str, typer.Argument(help="A task's id, or the number or id of a request that waits for you.")],
        comment: Annotated[str | None, typer.Option(help="Kept in the history.")] = None,
        data: Annotated[str | None, typer.Option(metavar="JSON", help="Changes to the step's writable fields.")] = None,
        assignees: Assignees = None,
        key: Key = None,
        as_json: AsJson = False,
    ) -> None:
        from signoff.client.errors import CallError

        changes = None if data is None else parse_json(data, "--data")
        people = chosen_people(assignees)
        with connect() as client:
            task_id = _task_id(client, task, keyed=key is not None)
            try:
                result = client.tasks.act(
                    task_id, action, comment=comment, data=changes, assignees=people, idempotency_key=key
                )
            except CallError as error:
                if error.outcome_unknown:
                    say(f"The task's id is {task_id}.", err=True)
                raise
        report(done, result, as_json)

    decide.__doc__ = f"{action.title()} a task."
    return decide


approve = _deciding("approve", "Approved")
reject = _deciding("reject", "Rejected")


def _person(client: "Client") -> str:
    user = client.me().user
    if user is None:
        raise InvalidArgument("This token is not a person's, so it has no tasks. Say whose you mean with --as USER")
    return user.id


def _task_id(client: "Client", reference: str, *, keyed: bool) -> str:
    from signoff.client import errors

    user = _person(client)
    try:
        instance = client.instances.get(client.instances.id_of(reference))
    except errors.NotFound:
        return reference
    # A key belongs to one task, and by the time of a repeat the request may have given this person another.
    if keyed:
        raise InvalidArgument("With --idempotency-key, give the task's id and not the request's")
    match [task for task in instance.tasks if task.assignee == user and task.state == "open"]:
        case []:
            raise NotFound(f"{user} has no open task in this request, which is {instance.status}")
        case [task]:
            return task.id
        case several:
            listed = ", ".join(f"{task.id} at {task.node_id}" for task in several)
            raise InvalidArgument(f"{user} has {len(several)} open tasks in this request. Name one: {listed}")
