"""One seed: a storm of commands and faults, then a calm, with every promise checked after each."""

from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from signoff_core.model.times import MINUTE, SECOND
from tests.simulation import calm, mirrors, neighbours, plans, promises, reviews, spending
from tests.simulation.cast import Cast
from tests.simulation.clients import issue, send
from tests.simulation.faults import Crash, Fault
from tests.simulation.ledger import Violation, require
from tests.simulation.world import seeded

_CHECKS = (
    promises.histories_are_whole,
    promises.commands_happen_once,
    promises.approvals_have_authority,
    promises.timers_are_never_early,
    promises.families_agree,
    promises.keys_have_one_holder,
    promises.numbers_have_no_gap_or_repeat,
    spending.totals_are_sums,
    spending.invoices_are_unique,
    spending.approvals_are_within_a_limit,
    reviews.changes_follow_their_reviews,
    mirrors.rows_agree,
    mirrors.records_agree,
    mirrors.events_agree,
)
QUICK_SHARE = 150
"""How many seeds the test suite runs."""
_JUMPS = [SECOND, 40 * SECOND, 3 * MINUTE, 6 * MINUTE, 31 * MINUTE, 25 * 60 * MINUTE]


class Outcome(NamedTuple):
    digest: str
    """Of every write and every answer, in order."""
    counts: Counter


class SeedFailed(AssertionError):
    def __init__(self, seed, error):
        super().__init__(f"Seed {seed} failed. Run it again: python -m tests.simulation --first {seed}\n{error}")
        self.rule = getattr(error, "rule", None)


def simulate(seed):
    try:
        with seeded(seed) as world:
            _play(world, is_reviewed=seed % 8 == 7)
            return _outcome(world)
    except Exception as error:
        raise SeedFailed(seed, error) from error


def _play(world, *, is_reviewed):
    random = world.random
    crowded = random.random() < 0.03
    world.found(crowded=crowded)
    jobs = [kind for kind in ("handover", "archive") if random.random() < (0.4 if crowded else 0.12)]
    world.plan = plans.publish(world, crowded=crowded)
    for add in (neighbours.add_damaged_items, neighbours.add_hanging_receiver):
        if random.random() < 0.15:
            add(world)
    if is_reviewed:
        reviews.prepare(world)
    cast = Cast(world, world.plan, jobs)
    world.counts["seeds", "with a step of more than 100 people"] += crowded
    try:
        _storm(world, cast, is_reviewed)
        calm.recover(world)
        _check(world)
        calm.finish(world, cast)
        _replay(world, 1)
        world.stage.finish()
        _check(world)
    finally:
        # An error inside the product is the cause of whatever else went wrong.
        if world.surprises:
            raise Violation("no internal error", repr(world.surprises[0])) from world.surprises[0]


def _storm(world, cast, is_reviewed):
    random, weather = world.random, world.weather
    weather.stormy = True
    diligence = random.choice([0.5, 0.8, 0.95])
    rounds = 25 if random.random() < 0.04 else random.randint(3, 8)
    for number in range(rounds):
        if world.plan.later and number == rounds // 2:
            world.stage.finish()
            weather.stormy = False
            # The clock may have gone back to before the decision table took effect.
            world.clock.advance(MINUTE)
            plans.publish_later(world)
            weather.stormy = True
        for _ in range(random.choice([1, 1, 2, 2, 3] if world.ledger.running() else [1, 1, 1, 1, 2])):
            issue(world, cast.anything())
        if random.random() < 0.1:
            _replay(world, 1)
        if weather.strikes(Fault.JUMP):
            # Most often to the next timer, so that it races with this tick's commands.
            to_timers = [due - world.clock() for due in world.ledger.dues() if due > world.clock()]
            world.clock.advance(random.choice(_JUMPS + to_timers[:1] * 12))
        if weather.strikes(Fault.SKEW):
            world.clock.advance(-random.randint(1, 5 * SECOND))
        if random.random() < 0.04:
            world.stage.spawn(lambda: _sweep(world))
        if world.plan.spends and random.random() < 0.4:
            world.stage.spawn(lambda: _change_the_rules(world))
        if is_reviewed and random.random() < 0.4:
            world.stage.spawn(lambda: reviews.propose(world))
        world.clock.advance(random.randint(0, 200))
        world.scheduler.fire(world.clock())
        while world.post.waiting and random.random() < diligence:
            world.post.deliver_one()
        world.stage.tick()
    world.stage.finish()
    weather.stormy = False


def _sweep(world):
    with suppress(Crash):
        world.invoke("sweep", {})


def _change_the_rules(world):
    with suppress(Crash):
        spending.change_the_rules(world)


def _replay(world, most):
    done = [command for command in world.commands if len(command.answers) > command.twinned and command.results]
    for command in world.random.sample(done, min(most, len(done))):
        world.counts["calls", "replayed after their answer"] += 1
        send(world, command)


def _check(world):
    for check in _CHECKS:
        check(world)
    require(not world.post.waiting, "progress", "undelivered:", world.post.waiting)


def _outcome(world):
    counts, ledger = world.counts, world.ledger
    counts["seeds", "all"] += 1
    for command in world.commands:
        counts["commands acknowledged" if command.results else "commands refused", command.name] += 1
        ledger.digest.update(b"".join(answer.content for answer in command.answers))
    counts.update(("requests", state.status) for state in ledger.states.values())
    counts.update(("events", event.type) for _, entry in ledger.entries for event in entry.events)
    counts["requests", "archived"] += len(ledger.archived)
    return Outcome(ledger.digest.hexdigest(), counts)
