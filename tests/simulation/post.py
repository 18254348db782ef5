"""The stream, the step queue and the job runner: they lose, repeat and reorder what they carry."""

from contextlib import suppress
from functools import partial

import msgspec

from signoff.host.triggers import queue_event, stream_event
from tests.simulation.faults import Crash, Fault


class Post:
    def __init__(self, weather, stage, invoke):
        self._weather, self._stage, self._invoke = weather, stage, invoke
        self.waiting = []

    def add(self, keys):
        for key in keys:
            event = stream_event([key])
            if self.waiting and self.waiting[-1][0] == "relay" and self._weather.random.random() < 0.5:
                event = {"Records": self.waiting.pop()[1]["Records"] + event["Records"]}
            self.waiting.append(("relay", event))

    def send(self, messages):
        self.waiting += [("step", queue_event([message])) for message in messages]

    def start(self, job):
        self.waiting.append(("jobs", msgspec.to_builtins(job)))

    def deliver_one(self):
        weather, random = self._weather, self._weather.random
        overtakes = len(self.waiting) > 1 and weather.strikes(Fault.REORDERED)
        delivery = self.waiting.pop(random.randrange(1, len(self.waiting)) if overtakes else 0)
        if weather.strikes(Fault.LOST):
            return
        self._stage.spawn(partial(self._hand_over, *delivery))
        if weather.strikes(Fault.REPEATED):
            self._stage.spawn(partial(self._hand_over, *delivery), delay=random.choice([0, 0, 1, 10]))

    def _hand_over(self, function, event):
        with suppress(Crash):
            reply = self._invoke(function, event)
            if reply and reply.get("done", True) and not reply.get("batchItemFailures"):
                return
        self.waiting.append((function, event))


class Outside:
    """The outbound queue."""

    def __init__(self, post):
        self._post = post

    def send(self, messages):
        self._post.send([each.message for each in messages])
