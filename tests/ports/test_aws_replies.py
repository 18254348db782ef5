"""The partial failures and limits of AWS that no emulator produces, as stubbed replies."""

from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from botocore.exceptions import ReadTimeoutError
from botocore.stub import Stubber

from signoff_core.adapters.aws.blobs import S3Blobs
from signoff_core.adapters.aws.bus import EventBridgeBus
from signoff_core.adapters.aws.items import key_attributes
from signoff_core.adapters.aws.jobs import StateMachineRunner
from signoff_core.adapters.aws.mail import SesMailer
from signoff_core.adapters.aws.queue import SqsQueue
from signoff_core.adapters.aws.scheduler import EventBridgeScheduler
from signoff_core.adapters.aws.service import Service
from signoff_core.adapters.aws.table import DynamoTable
from signoff_core.ports import deadline
from signoff_core.ports.messaging import BusEvent, DeliveryFault, JobRef, Mail
from signoff_core.ports.table import Contention, Delete, Item, Key, OverLimit, Put, Range, StoreFault

A, B = Key("p", "a"), Key("p", "b")
NOON = 1_798_804_800_000  # 2027-01-01T12:00:00Z
SENT = {"Successful": [], "Failed": []}


class Stub(Stubber):
    def __init__(self, name):
        self.service = Service(name)
        super().__init__(self.service.client)
        self.requests = []
        self.client.meta.events.register(
            "provide-client-params", lambda params, **_: self.requests.append(dict(params))
        )


@pytest.fixture
def stub():
    stubs = []
    with ExitStack() as active:
        yield lambda name: stubs.append(active.enter_context(Stub(name))) or stubs[-1]
    for each in stubs:
        each.assert_no_pending_responses()


def no_pause(_):
    pass


@pytest.fixture
def dynamodb(stub):
    dynamodb = stub("dynamodb")
    dynamodb.table = DynamoTable(dynamodb.service, "items", no_pause)
    return dynamodb


def stored(key):
    return key_attributes(key) | {"body": {"B": b""}, "rev": {"N": "1"}, "fmt": {"N": "1"}}


def puts(*keys):
    return [Put(Item(key, b"", 1, 1)) for key in keys]


@pytest.mark.parametrize(
    ("reason", "meaning"),
    [
        ("ConditionalCheckFailed", Contention),
        ("TransactionConflict", Contention),
        ("ThrottlingError", Contention),
        ("ProvisionedThroughputExceeded", Contention),
        ("ValidationError", OverLimit),
    ],
)
def test_a_cancelled_transaction_is_told_by_its_reasons(dynamodb, reason, meaning):
    reasons = {"CancellationReasons": [{"Code": "None"}, {"Code": reason}]}
    dynamodb.add_client_error("transact_write_items", "TransactionCanceledException", modeled_fields=reasons)
    with pytest.raises(meaning):
        dynamodb.table.transact(puts(A, B))


@pytest.mark.parametrize(
    ("keys", "operation", "code", "meaning"),
    [
        ([A], "put_item", "TransactionConflictException", Contention),
        ([A], "put_item", "ProvisionedThroughputExceededException", Contention),
        ([A], "put_item", "InternalServerError", StoreFault),
        ([A, B], "transact_write_items", "ThrottlingException", Contention),
        ([A, B], "transact_write_items", "RequestLimitExceeded", Contention),
        ([A, B], "transact_write_items", "TransactionInProgressException", StoreFault),
        ([A, B], "transact_write_items", "ValidationException", OverLimit),
    ],
)
def test_only_a_write_that_cannot_have_landed_is_contention(dynamodb, keys, operation, code, meaning):
    dynamodb.add_client_error(operation, code)
    with pytest.raises(meaning):
        dynamodb.table.transact(puts(*keys))


def test_a_write_whose_answer_is_lost_is_sent_once_and_its_fate_is_unknown():
    service, sent = Service("dynamodb"), []

    def time_out(request, **_):
        sent.append(request)
        raise ReadTimeoutError(endpoint_url=request.url)

    service.client.meta.events.register_first("before-send", time_out)
    with pytest.raises(StoreFault):
        DynamoTable(service, "items", no_pause).transact(puts(A))
    assert len(sent) == 1


def test_unprocessed_keys_are_asked_for_again_consistently(dynamodb):
    left = {"items": {"Keys": [key_attributes(B)], "ConsistentRead": True}}
    dynamodb.add_response("batch_get_item", {"Responses": {"items": [stored(A)]}, "UnprocessedKeys": left})
    dynamodb.add_response("batch_get_item", {"Responses": {"items": [stored(B)]}}, {"RequestItems": left})
    assert dynamodb.table.batch_get([A, B]).keys() == {A, B}


def test_partial_replies_are_followed_for_as_long_as_they_make_progress(dynamodb):
    keys = [Key("p", str(number)) for number in range(12)]
    for number, key in enumerate(keys):
        for given, left in [([], keys[number:]), ([stored(key)], keys[number + 1 :])]:
            unprocessed = {"UnprocessedKeys": {"items": {"Keys": [*map(key_attributes, left)]}}} if left else {}
            dynamodb.add_response("batch_get_item", {"Responses": {"items": given}, **unprocessed})
    assert list(dynamodb.table.batch_get(keys)) == keys


@pytest.mark.parametrize(("remaining_ms", "requests"), [(7_000, 1), (600_000, 4)])
@pytest.mark.parametrize("name", ["dynamodb", "s3"])
def test_neither_we_nor_botocore_retry_when_the_invocation_is_about_to_end(name, remaining_ms, requests, monkeypatch):
    service, sent = Service(name), []

    def time_out(request, **_):
        sent.append(request)
        raise ReadTimeoutError(endpoint_url=request.url)

    service.client.meta.events.register_first("before-send", time_out)
    monkeypatch.setattr("botocore.endpoint.time.sleep", no_pause)
    table, blobs = DynamoTable(service, "items", no_pause), S3Blobs(service, "blobs")
    context = SimpleNamespace(get_remaining_time_in_millis=lambda: remaining_ms)
    with deadline.of_invocation(context), pytest.raises(StoreFault):
        blobs.get("a") if name == "s3" else table.batch_get([A])
    assert len(sent) == requests


def test_keys_that_stay_unprocessed_are_never_taken_for_absent(dynamodb):
    for _ in range(1 + 4):
        left = {"items": {"Keys": [key_attributes(B)]}}
        dynamodb.add_response("batch_get_item", {"Responses": {}, "UnprocessedKeys": left})
    with pytest.raises(Contention):
        dynamodb.table.batch_get([A, B])


def test_unprocessed_deletes_are_sent_again_and_never_taken_for_done(dynamodb):
    left = {"items": [{"DeleteRequest": {"Key": key_attributes(B)}}]}
    dynamodb.add_response("batch_write_item", {"UnprocessedItems": left})
    for _ in range(4):
        dynamodb.add_response("batch_write_item", {"UnprocessedItems": left}, {"RequestItems": left})
    with pytest.raises(StoreFault):
        dynamodb.table.batch_write([Delete(A), Delete(B)])


def test_a_read_outlasts_throttling_and_a_server_error(dynamodb):
    dynamodb.add_client_error("get_item", "ThrottlingException")
    dynamodb.add_client_error("get_item", "InternalServerError", http_status_code=500)
    dynamodb.add_response("get_item", {"Item": stored(A)})
    assert dynamodb.table.batch_get([A]).keys() == {A}
    assert dynamodb.requests[-1]["ConsistentRead"]


def test_a_short_page_is_followed_and_only_the_table_is_read_consistently(dynamodb):
    dynamodb.add_response("query", {"Items": [stored(A)], "LastEvaluatedKey": key_attributes(A)})
    dynamodb.add_response("query", {"Items": [stored(B)]})
    dynamodb.add_response("query", {"Items": []})
    assert [each.key for each in dynamodb.table.query(Range("p"), 5)] == [A, B]
    dynamodb.table.query_index("a", Range("p"), 5)
    assert dynamodb.requests[1]["ExclusiveStartKey"] == key_attributes(A)
    assert [request.get("ConsistentRead") for request in dynamodb.requests] == [True, True, None]


def bodies(sqs):
    return [[entry["MessageBody"] for entry in request["Entries"]] for request in sqs.requests]


def failed(number, *, for_good=False):
    return {"Successful": [], "Failed": [{"Id": str(number), "SenderFault": for_good, "Code": "Refused"}]}


def test_only_the_messages_that_failed_are_sent_again(stub):
    sqs = stub("sqs")
    sqs.add_response("send_message_batch", failed(1))
    sqs.add_response("send_message_batch", SENT)
    SqsQueue(sqs.service, "url", no_pause).send(["a", "b", "c"])
    assert bodies(sqs) == [["a", "b", "c"], ["b"]]


@pytest.mark.parametrize("replies", [[failed(0, for_good=True)], [failed(0)] * 4], ids=["refused", "keeps failing"])
def test_a_message_that_is_not_taken_is_a_fault_and_holds_up_no_other(stub, replies):
    sqs = stub("sqs")
    for reply in [*replies, SENT]:
        sqs.add_response("send_message_batch", reply)
    with pytest.raises(DeliveryFault, match="1 of 11"):
        SqsQueue(sqs.service, "url", no_pause).send(list("abcdefghijk"))
    assert bodies(sqs)[-1] == ["k"]


def test_a_batch_of_messages_stays_within_one_mebibyte(stub):
    sqs = stub("sqs")
    for _ in range(2):
        sqs.add_response("send_message_batch", SENT)
    queue = SqsQueue(sqs.service, "url", no_pause)
    queue.send(["审" * 130_000] * 3)
    assert [len(batch) for batch in bodies(sqs)] == [2, 1]
    with pytest.raises(DeliveryFault, match="at most"):
        queue.send(["x" * (2**20 + 1)])


def test_events_that_failed_are_published_again_unless_they_cannot_succeed(stub):
    events = stub("events")
    results = [{"EventId": "1"}, *({"ErrorCode": c} for c in ("InternalFailure", "ThrottlingException", "Malformed"))]
    events.add_response("put_events", {"FailedEntryCount": 3, "Entries": results})
    events.add_response("put_events", {"FailedEntryCount": 0, "Entries": [{"EventId": "2"}, {"EventId": "3"}]})
    with pytest.raises(DeliveryFault, match=r"1 of 4.*Malformed"):
        EventBridgeBus(events.service, "bus", no_pause).publish([BusEvent(name, {}) for name in "abcd"])
    assert [entry["DetailType"] for entry in events.requests[1]["Entries"]] == ["b", "c"]


def test_a_batch_of_events_stays_under_one_megabyte(stub):
    events = stub("events")
    for count in (3, 1):
        events.add_response("put_events", {"Entries": [{"EventId": "1"}] * count})
    EventBridgeBus(events.service, "bus", no_pause).publish([BusEvent("a", {"text": "x" * 250_000})] * 4)
    assert [len(request["Entries"]) for request in events.requests] == [3, 1]


def scheduler_of(service, sqs):
    queue = SqsQueue(sqs.service, "url", no_pause)
    return EventBridgeScheduler(service.service, queue, lambda: NOON, "group", "role", "queue", "failures")


@pytest.mark.parametrize(("wait", "at"), [(30_001, "12:01:00"), (60_000, "12:01:00"), (60_001, "12:02:00")])
def test_a_schedule_is_rounded_up_to_the_minute_and_deletes_itself(stub, wait, at):
    service = stub("scheduler")
    service.add_response("create_schedule", {"ScheduleArn": "arn"})
    scheduler_of(service, stub("sqs")).schedule("name", NOON + wait, "message")
    [request] = service.requests
    assert (request["ScheduleExpression"], request["ScheduleExpressionTimezone"]) == (f"at(2027-01-01T{at})", "UTC")
    assert request["ActionAfterCompletion"] == "DELETE"
    assert request["Target"]["DeadLetterConfig"] == {"Arn": "failures"}


@pytest.mark.parametrize(("wait", "delay"), [(-5000, 0), (0, 0), (1, 1), (30_000, 30)])
def test_what_is_overdue_or_close_goes_straight_to_the_queue_and_is_never_early(stub, wait, delay):
    sqs = stub("sqs")
    sqs.add_response("send_message_batch", SENT)
    scheduler_of(stub("scheduler"), sqs).schedule("name", NOON + wait, "message")
    assert sqs.requests[0]["Entries"] == [{"Id": "0", "MessageBody": "message", "DelaySeconds": delay}]


def test_a_schedule_that_exists_is_harmless_and_a_spent_quota_is_not(stub):
    service = stub("scheduler")
    scheduler = scheduler_of(service, stub("sqs"))
    service.add_client_error("create_schedule", "ConflictException")
    service.add_client_error("create_schedule", "ServiceQuotaExceededException")
    service.add_client_error("delete_schedule", "ConflictException")
    scheduler.schedule("name", NOON + 90_000, "message")
    with pytest.raises(DeliveryFault, match="Quota"):
        scheduler.schedule("name", NOON + 90_000, "message")
    with pytest.raises(DeliveryFault):
        scheduler.cancel("name")


def test_a_run_that_has_already_closed_is_harmless_and_a_spent_quota_is_not(stub):
    states = stub("stepfunctions")
    runner, job = StateMachineRunner(states.service, {"SIGNOFF_JOB_ARCHIVE": "arn"}), JobRef("n", "a/b:c", "archive", 1)
    states.add_client_error("start_execution", "ExecutionAlreadyExists")
    states.add_client_error("start_execution", "ExecutionLimitExceeded")
    runner.start(job)
    with pytest.raises(DeliveryFault, match="Limit"):
        runner.start(job)
    [name] = {request["name"] for request in states.requests}
    assert name.isalnum()
    assert len(name) <= 80


def test_ses_is_given_an_international_domain_in_idna(stub):
    ses = stub("sesv2")
    ses.add_response("send_email", {})
    SesMailer(ses.service, "signoff@example.com").send(Mail("1", "a@München.de", "subject", "text"))
    [request] = ses.requests
    assert request["Destination"] == {"ToAddresses": ["a@xn--mnchen-3ya.de"]}
    assert b"To: a@xn--mnchen-3ya.de\r\n" in request["Content"]["Raw"]["Data"]


def test_a_refused_mail_is_a_delivery_fault(stub):
    ses = stub("sesv2")
    ses.add_client_error("send_email", "MessageRejected")
    with pytest.raises(DeliveryFault, match="MessageRejected"):
        SesMailer(ses.service, "signoff@example.com").send(Mail("1", "ana@example.com", "subject", "text"))


@pytest.mark.parametrize("code", ["AccessDenied", "SlowDown", "NoSuchBucket"])
def test_a_blob_that_cannot_be_read_is_never_taken_for_absent(stub, code):
    s3 = stub("s3")
    s3.add_client_error("get_object", code)
    with pytest.raises(StoreFault, match=code):
        S3Blobs(s3.service, "blobs").get("ns/a")
