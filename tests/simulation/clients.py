"""A client repeats its key until it has an answer, as the API asks."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from greenlet import getcurrent

from signoff_core.model.times import MINUTE
from tests.simulation.faults import Crash, Fault
from tests.simulation.ledger import require

_MOST_TRIES = 200


@dataclass
class Command:
    name: str
    user: str | None
    path: str
    body: dict | None
    key: str
    """The body carries it too, where it has a text, so that the history shows it."""
    instance_id: str | None = None
    twinned: bool = False
    answers: list = field(default_factory=list)
    entries: list = field(default_factory=list)
    """The history entries that it wrote."""

    @property
    def results(self):
        """An empty poll is no result: it keeps no receipt."""
        found = [answer.data for answer in self.answers if answer.status < 300]
        return [result for result in found if result.get("work", True)]

    def __str__(self):
        answers = [(answer.status, answer.content[:600]) for answer in self.answers]
        return f"{self.key}, POST {self.path} {self.body} as {self.user}, answered {answers}"


def issue(world, command):
    world.commands.append(command)
    send(world, command)
    if world.weather.strikes(Fault.TWIN):
        command.twinned = True
        send(world, command)


def send(world, command):
    world.stage.spawn(partial(_insist, world, command))


def _come_back_later(world):
    """The answer asked for a few minutes, in which the sweep runs and the queues move."""
    world.counts["calls", "put off until earlier requests were counted"] += 1
    world.clock.advance(3 * MINUTE)
    world.invoke("sweep", {})
    while world.post.waiting:
        world.post.deliver_one()


def _insist(world, command):
    getcurrent().command = command
    for _ in range(_MOST_TRIES):
        with suppress(Crash):
            answer = world.by(command.user).post(command.path, command.body, key=command.key)
            if answer.status != 503:
                command.answers.append(answer)
                return
            if b"still_counting" in answer.content:
                _come_back_later(world)
        world.counts["calls", "repeated for want of an answer"] += 1
        world.stage.give_way(world.random.choice([0, 0, 1, 3]))
    require(False, "progress", "never answered:", command)
