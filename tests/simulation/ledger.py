"""What really happened: every transaction that landed, whatever its caller was told."""

import hashlib
from collections import defaultdict

from signoff_core.engine.effects import Waits
from signoff_core.engine.history import Entry
from signoff_core.engine.state import State
from signoff_core.model.people import User
from signoff_core.ports.table import Put
from signoff_core.store import codec
from tests.simulation.stage import current_command


class Violation(AssertionError):
    def __init__(self, rule, detail):
        super().__init__(f"{rule}: {detail}")
        self.rule = rule


def require(holds, rule, *detail):
    if not holds:
        raise Violation(rule, " ".join(map(str, detail)))


class Ledger:
    def __init__(self):
        self.digest = hashlib.sha256()
        self.partitions = set()
        self.states = {}
        """The last that was written for each request, archived or not."""
        self.entries = []
        """With the id of its request, in the order of the commits."""
        self.archived = set()
        """Every request that is in the archive, or once was."""
        self.limits = set()
        """Each person with each signing limit that they have ever had."""
        self.histories = defaultdict(list)

    def note(self, writes):
        for write in writes:
            pk, sk = write.key
            self.digest.update(f"{pk} {sk}".encode() + (write.item.body if isinstance(write, Put) else b""))
            partition = pk.partition("|")[2]
            self.partitions.add(partition)
            kind, _, instance_id = partition.partition("|")
            if not isinstance(write, Put):
                continue
            if kind == "archived":
                self.archived.add(instance_id)
            elif kind == "user":
                user = codec.decode(write.item, User)
                self.limits.add((user.id, user.attributes.get("limit")))
            elif kind == "request" and sk == "state":
                self.states[instance_id] = codec.decode(write.item, State)
            elif kind == "request" and sk.startswith("history|") and instance_id not in self.archived:
                self._note_entry(instance_id, codec.decode(write.item, Entry))

    def running(self):
        return [state for state in self.states.values() if state.running]

    def dues(self):
        return sorted(timer.due for state in self.running() for timer in Waits.of(state).timers)

    def _note_entry(self, instance_id, entry):
        self.entries.append((instance_id, entry))
        self.histories[instance_id].append(entry)
        # An entry with no credential is what a command found left to do, such as an overdue deadline.
        if entry.credential_id and (command := current_command()):
            command.entries.append(entry)
