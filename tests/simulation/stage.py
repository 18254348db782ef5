"""Runs operations side by side. Only one moves at a time, and the seed says which."""

from greenlet import getcurrent, greenlet


class Actor(greenlet):
    command = None
    """The command that it is sending, if it is a client."""
    wakes_at = 0


class Stage:
    def __init__(self, random):
        self._random = random
        self._director = getcurrent()
        self._actors = []
        self._tick = 0
        self._restlessness = random.choice([0.1, 0.3, 0.6])

    def spawn(self, operation, delay=0):
        actor = Actor(operation, parent=self._director)
        actor.wakes_at = self._tick + delay
        self._actors.append(actor)

    def offer_turn(self):
        """Called at each port call. Now and then an actor stalls while whole commands overtake it."""
        roll = self._random.random()
        if roll < self._restlessness:
            self.give_way(self._random.randint(1, 6) if roll < 0.02 else 0)

    def give_way(self, ticks):
        actor = getcurrent()
        if isinstance(actor, Actor):
            actor.wakes_at = self._tick + ticks
            actor.parent.switch()

    def tick(self):
        """Run until every actor has finished or stalled."""
        while awake := [actor for actor in self._actors if actor.wakes_at <= self._tick]:
            actor = self._random.choice(awake)
            actor.switch()
            if actor.dead:
                self._actors.remove(actor)
        self._tick += 1

    def finish(self):
        while self._actors:
            self.tick()


def current_command():
    return getattr(getcurrent(), "command", None)
