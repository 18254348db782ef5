import pytest
from msgspec import Struct

from signoff_core.model.errors import Unavailable
from signoff_core.ports.table import Contention, Item, Key, Range
from signoff_core.services.instances.repository import IncidentRow
from signoff_core.store import codec
from signoff_core.store.items import Items
from signoff_core.store.session import Session

NOTES = Items(str, "notes", "{0}")
STEPS = {
    "guard": lambda session: NOTES.guard(session, "a"),
    "put": lambda session: NOTES.put(session, "mine", "a"),
    "delete": lambda session: NOTES.delete(session, "a"),
}


@pytest.mark.parametrize("steps", ["guard put", "put guard", "guard delete", "delete guard"])
def test_a_guard_holds_whatever_else_is_queued_for_its_key(empty_site, steps):
    mine, rival = (Session(empty_site.runtime, empty_site.namespace) for _ in range(2))
    for step in steps.split():
        STEPS[step](mine)
    NOTES.create(rival, "theirs", "a")
    rival.commit()
    with pytest.raises(Contention):
        mine.commit()


class Person(Struct):
    first: str
    last: str


codec.upgrade(Person, to=2)(lambda old: {"name": old["called"]})
codec.upgrade(Person, to=3)(lambda old: dict(zip(("first", "last"), old["name"].split(), strict=True)))


def stored(body, number):
    return Item(Key("p", "s"), body, 1, number)


@pytest.mark.parametrize(
    ("body", "number"), [(b'{"called":"Ann Lee"}', 1), (b'{"name":"Ann Lee"}', 2), (b'{"first":"Ann","last":"Lee"}', 3)]
)
def test_a_record_goes_through_each_upgrade_since_it_was_written(body, number):
    assert codec.decode(stored(body, number), Person) == Person("Ann", "Lee")


def test_each_kind_of_record_has_its_own_format_and_refuses_a_newer_one(empty_site):
    session = Session(empty_site.runtime, "n")
    Items(Person, "notes", "a").put(session, Person("A", "B"))
    NOTES.put(session, "text", "b")
    session.commit()
    assert [item.format for item in session.query(Range("notes"), 2)] == [3, 1]
    with pytest.raises(Unavailable, match="4"):
        codec.decode(stored(b"{}", 4), Person)


def test_an_incident_row_of_the_first_release_keeps_its_words():
    body = b'{"id":"i","definition_id":"d","title":"T","node_id":"n","code":"C","message":"Nobody","at":1}'
    row = codec.decode(stored(body, 1), IncidentRow)
    assert (row.node_title, str(row.cause)) == ("n", "Nobody")
