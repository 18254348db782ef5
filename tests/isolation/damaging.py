"""Damage, as a bad disk or a careless operator would cause it."""

from msgspec.structs import replace

from signoff_core.ports.table import Delete, Put


def damage(site, partition, sort_key="", *, lose=False):
    """Overwrite or delete the first item whose keys start like this, and give its key."""
    items = site.runtime.store.every_item()
    prefix = f"{site.namespace}|{partition}"
    item = next(each for each in items if each.key.pk.startswith(prefix) and each.key.sk.startswith(sort_key))
    site.runtime.store.transact([Delete(item.key) if lose else Put(replace(item, body=b"\x00 not JSON"))])
    return item.key
