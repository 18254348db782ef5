"""Trouble that belongs to nobody in the story: damaged items, and a receiver that never answers."""

from signoff_core.model.messages import msg
from signoff_core.ports.table import Item, Key, Put
from signoff_core.services.definitions import lookup
from signoff_core.services.notifications.sender import Answer
from signoff_core.store.outbox import SHARDS


def add_damaged_items(world):
    """Each goes to the front of a list that the sweep, the lists or a job reads."""
    prefix, first = f"{world.namespace}|", "0" * 32
    flow = lookup.find(world.session(), "flow").id
    keys = [
        (Key(f"{prefix}{kind}|{shard}", f"{sort}0000|{shard}"), {})
        for kind, sort in (("pending", ""), ("outbox", "outbox|"))
        for shard in range(SHARDS)
    ]
    for status in ("running", "approved"):
        instance_id = first[:-1] + str(len(status))
        keys.append(
            (Key(f"{prefix}request|{instance_id}", "state"), {"a": Key(f"{prefix}{status}|{flow}", instance_id)})
        )
    world.table.transact([Put(Item(key, b"damaged", 1, 1, None, indexes)) for key, indexes in keys])
    world.counts["seeds", "with damaged items"] += 1


def add_hanging_receiver(world):
    body = {"url": "http://127.0.0.1/silent", "types": ["instance.started"]}
    assert world.by().post("/v1/webhooks", body, key="silent").data


def never_answering(world):
    def send(*_):
        world.counts["calls", "to a receiver that hangs"] += 1
        world.stage.give_way(10)
        return Answer(None, msg("webhook.no_answer"))

    return send
