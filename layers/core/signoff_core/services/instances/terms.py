"""The terms under which search lists an instance. A word stands for itself, and every other term has a colon."""

import hashlib
import re
from collections.abc import Collection, Iterable

from signoff_core.engine.state import Header
from signoff_core.model import exact, words
from signoff_core.model.exact import Json
from signoff_core.process import summaries
from signoff_core.process.graph import Process

HIDING = "hiding:"
"""The term that lists each instance in which some step hides a searchable field."""


def of_business_key(business_key: str) -> str:
    return f"key:{_hash(words.folded(business_key))}"


def of_value(definition_id: str, field: str, value: Json) -> str:
    return f"value:{_hash([definition_id, field, value])}"


def of_credential(credential_id: str) -> str:
    return f"credential:{credential_id}"


def of_participant(user_id: str) -> str:
    """Only for archived instances. The others are in their participants' own lists."""
    return f"participant:{user_id}"


def may_lag(term: str) -> bool:
    """People search by words and values. Programs rely on the other terms as soon as a start has been answered."""
    return ":" not in term or term.startswith("value:")


def searched_texts(title: str, assigned_number: str | None, values: Iterable[str]) -> list[str]:
    """Return the texts whose words `q` matches. The last digits of a number count as a word."""
    return [title, *re.findall(r"[0-9]+", assigned_number or "")[-1:], *values]


def of_instance(header: Header, process: Process, data: Json, value_fields: Collection[str]) -> set[str]:
    texts = searched_texts(header.title, header.assigned_number, summaries.texts(process, summaries.of(process, data)))
    found = {term for text in texts for term in words.terms_in(text)}
    values = summaries.scalars_at(data, value_fields)
    found.update(of_value(header.definition_id, field, value) for field, value in values.items())
    indexed = {field.partition(".")[0] for field in (*process.specification.settings.summary_fields, *value_fields)}
    if process.hides_fields and not all(
        process.shows(node, field) for node in process.nodes.values() for field in indexed
    ):
        found.add(HIDING)
    if header.business_key is not None:
        found.add(of_business_key(header.business_key))
    if header.started_by_credential:
        found.add(of_credential(header.started_by_credential))
    return found


def _hash(value: Json) -> str:
    return hashlib.sha256(exact.canonical(value)).hexdigest()[:32]
