"""Items, writes and ranges in DynamoDB's notation."""

from typing import Any, TypeAlias, get_args

from signoff_core.adapters.table_rules import Bounds, first_after
from signoff_core.ports.table import ABSENT, SORT_KEY_BYTES, Delete, Index, Item, Key, Put, Range, Write

Attributes: TypeAlias = dict[str, Any]

_LONGEST_CHARACTER_BYTES = 4


def key_attributes(key: Key, index: str = "") -> Attributes:
    return {f"{index}pk": {"S": key.pk}, f"{index}sk": {"S": key.sk}}


def read_key(attributes: Attributes, index: str = "") -> Key:
    return Key(attributes[f"{index}pk"]["S"], attributes[f"{index}sk"]["S"])


def read_item(attributes: Attributes) -> Item:
    return Item(
        read_key(attributes),
        attributes["body"]["B"],
        int(attributes["rev"]["N"]),
        int(attributes["fmt"]["N"]),
        int(attributes["ttl"]["N"]) if "ttl" in attributes else None,
        {index: read_key(attributes, index) for index in get_args(Index) if f"{index}pk" in attributes},
    )


def action(write: Write) -> tuple[str, Attributes]:
    """The name that a transaction gives the write, and its parameters."""
    if isinstance(write, Put):
        return "Put", {"Item": _item_attributes(write.item), **_condition(write.expect)}
    name = "Delete" if isinstance(write, Delete) else "ConditionCheck"
    return name, {"Key": key_attributes(write.key), **_condition(write.expect)}


def key_condition(span: Range, index: str) -> Attributes:
    """DynamoDB takes one condition on the sort key, so this may admit a little more than the range."""
    low, _, high = Bounds.of(span)
    if len(low.encode()) > SORT_KEY_BYTES:
        low = _clipped(low)
    if high and len(high.encode()) > SORT_KEY_BYTES:
        high = first_after(_clipped(high))
    if low and span.above is None and span.below is None:
        clause, values = f" AND begins_with({index}sk, :low)", {":low": low}
    elif low and high:
        clause, values = f" AND {index}sk BETWEEN :low AND :high", {":low": low, ":high": high}
    elif low:
        clause, values = f" AND {index}sk >= :low", {":low": low}
    elif high:
        clause, values = f" AND {index}sk < :high", {":high": high}
    else:
        clause, values = "", {}
    return {
        "KeyConditionExpression": f"{index}pk = :pk{clause}",
        "ExpressionAttributeValues": {name: {"S": value} for name, value in {":pk": span.pk, **values}.items()},
        "ScanIndexForward": not span.descending,
    }


def _clipped(bound: str) -> str:
    return bound.encode()[: SORT_KEY_BYTES - _LONGEST_CHARACTER_BYTES].decode(errors="ignore")


def _item_attributes(item: Item) -> Attributes:
    attributes = key_attributes(item.key)
    attributes |= {"body": {"B": item.body}, "rev": {"N": str(item.revision)}, "fmt": {"N": str(item.format)}}
    if item.expires_at is not None:
        attributes["ttl"] = {"N": str(item.expires_at)}
    for index, key in item.indexes.items():
        attributes |= key_attributes(key, index)
    return attributes


def _condition(expect: int | None) -> Attributes:
    if expect is None:
        return {}
    if expect == ABSENT:
        return {"ConditionExpression": "attribute_not_exists(pk)"}
    return {"ConditionExpression": "rev = :rev", "ExpressionAttributeValues": {":rev": {"N": str(expect)}}}
