"""The item table on DynamoDB."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from botocore.exceptions import ClientError

from signoff_core.adapters.aws import items
from signoff_core.adapters.aws.errors import AWS_ERRORS, error_code
from signoff_core.adapters.aws.service import Service, attempts
from signoff_core.adapters.table_rules import Bounds, refuse_over_limit, storable
from signoff_core.ports.table import (
    Contention,
    Delete,
    Index,
    IndexEntry,
    Item,
    Key,
    OverLimit,
    Put,
    Range,
    StoreFault,
    Write,
)

_BATCH_KEYS = 100
_BATCH_WRITES = 25
_THROTTLED = {"ProvisionedThroughputExceededException", "RequestLimitExceeded", "ThrottlingException"}
_LOST_RACE = {"ConditionalCheckFailedException", "TransactionConflictException", "TransactionCanceledException"}
_INVALID_REASONS = {"ValidationError", "ItemCollectionSizeLimitExceeded"}
_PLAIN_WRITES = {"Put": "put_item", "Delete": "delete_item"}


class DynamoTable:
    def __init__(self, service: Service, name: str, pause: Callable[[float], None]) -> None:
        self._service = service
        self._name = name
        self._pause = pause

    def batch_get(self, keys: Sequence[Key]) -> dict[Key, Item]:
        wanted = [items.key_attributes(key) for key in keys if storable(key)]
        if len(wanted) == 1:
            reply = self._retried("get_item", TableName=self._name, Key=wanted[0], ConsistentRead=True)
            found = [reply["Item"]] if "Item" in reply else []
        else:
            batches = (wanted[start : start + _BATCH_KEYS] for start in range(0, len(wanted), _BATCH_KEYS))
            found = [attributes for batch in batches for attributes in self._get_all(batch)]
        return {item.key: item for item in map(items.read_item, found)}

    def query(self, span: Range, limit: int) -> list[Item]:
        return [items.read_item(found) for found in self._range(span, limit, "", ConsistentRead=True)]

    def query_index(self, index: Index, span: Range, limit: int) -> list[IndexEntry]:
        return [
            IndexEntry(items.read_key(found, index).sk, items.read_key(found))
            for found in self._range(span, limit, index, IndexName=f"index-{index}")
        ]

    def walk(self, pk_prefix: str, after: Key | None, limit: int) -> tuple[list[Key], Key | None]:
        page = self._retried(
            "scan",
            TableName=self._name,
            ConsistentRead=True,
            ProjectionExpression="pk, sk",
            FilterExpression="begins_with(pk, :prefix)",
            ExpressionAttributeValues={":prefix": {"S": pk_prefix}},
            **({"ExclusiveStartKey": items.key_attributes(after)} if after else {}),
        )
        keys = [items.read_key(found) for found in page["Items"]]
        if len(keys) > limit:
            return keys[:limit], keys[limit - 1]
        return keys, items.read_key(page["LastEvaluatedKey"]) if "LastEvaluatedKey" in page else None

    def transact(self, writes: Sequence[Write]) -> None:
        refuse_over_limit(writes)
        actions = [(name, {"TableName": self._name, **details}) for name, details in map(items.action, writes)]
        try:
            if len(actions) == 1 and (operation := _PLAIN_WRITES.get(actions[0][0])):
                getattr(self._service.client, operation)(**actions[0][1])
            elif actions:
                self._service.client.transact_write_items(TransactItems=[dict([action]) for action in actions])
        except AWS_ERRORS as error:
            raise _meaning(error) from error

    def batch_write(self, writes: Sequence[Put | Delete]) -> None:
        requests = [{f"{name}Request": details} for name, details in map(items.action, writes)]
        for start in range(0, len(requests), _BATCH_WRITES):
            self._write_all(requests[start : start + _BATCH_WRITES])

    def every_item(self) -> Iterator[Item]:
        """For `signoff doctor`, under an operator's own credentials."""
        for page in self._service.client.get_paginator("scan").paginate(TableName=self._name, ConsistentRead=True):
            yield from map(items.read_item, page["Items"])

    def _write_all(self, requests: list[Any]) -> None:
        def write(requests: list[Any]) -> Any:
            reply = self._retried("batch_write_item", RequestItems={self._name: requests})
            return reply.get("UnprocessedItems", {}).get(self._name, [])

        if left := self._while_progressing(write, requests):
            raise StoreFault(f"{len(left)} items were still unwritten after several attempts")

    def _get_all(self, keys: list[items.Attributes]) -> list[items.Attributes]:
        """A reply leaves keys out when it is throttled, reaches 16 MB, or takes 1 MB from one partition."""
        found: list[items.Attributes] = []

        def read(keys: list[Any]) -> Any:
            reply = self._retried("batch_get_item", RequestItems={self._name: {"Keys": keys, "ConsistentRead": True}})
            found.extend(reply["Responses"].get(self._name, []))
            return reply.get("UnprocessedKeys", {}).get(self._name, {}).get("Keys", [])

        if left := self._while_progressing(read, keys):
            raise Contention(f"{len(left)} keys were still unread after several attempts")
        return found

    def _while_progressing(self, send: Callable[[list[Any]], list[Any]], entries: list[Any]) -> list[Any]:
        """Send again what a reply left unprocessed. Return what remains after several replies in a row did nothing."""
        while entries:
            for _ in attempts(self._pause):
                if len(left := send(entries)) < len(entries):
                    break
            else:
                break
            entries = left
        return entries

    def _range(self, span: Range, limit: int, index: str, **request: Any) -> list[items.Attributes]:
        bounds = Bounds.of(span)
        if not storable(Key(span.pk, "-")) or (bounds.high is not None and bounds.high <= bounds.low):
            return []
        request |= items.key_condition(span, index)
        # The item at the cursor comes back too, and must not cost a second round trip.
        spare = (span.below if span.descending else span.above) is not None
        found: list[items.Attributes] = []
        while len(found) < limit:
            page = self._retried("query", TableName=self._name, Limit=limit - len(found) + spare, **request)
            found += [each for each in page["Items"] if bounds.hold(items.read_key(each, index).sk)]
            if "LastEvaluatedKey" not in page:
                break
            request["ExclusiveStartKey"] = page["LastEvaluatedKey"]
        return found[:limit]

    def _retried(self, operation: str, **request: Any) -> Any:
        for _ in attempts(self._pause):
            try:
                return getattr(self._service.client, operation)(**request)
            except AWS_ERRORS as error:
                failure = error
        raise _meaning(failure) from failure


def _meaning(error: Exception) -> Exception:
    code = error_code(error)
    reasons = error.response.get("CancellationReasons", []) if isinstance(error, ClientError) else []
    if code == "ValidationException" or any(reason.get("Code") in _INVALID_REASONS for reason in reasons):
        return OverLimit(str(error))
    return Contention(str(error)) if code in _LOST_RACE | _THROTTLED else StoreFault(str(error))
