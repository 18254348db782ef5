import os
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import get_args

import pytest

from signoff_core.model.actions import Action
from tests.simulation.faults import Fault
from tests.simulation.run import QUICK_SHARE, simulate


@pytest.fixture(scope="module")
def counts():
    return sum((simulate(seed).counts for seed in range(QUICK_SHARE)), Counter())


def test_every_promise_holds_under_every_kind_of_fault(counts):
    faults = [*Fault, "torn read", "race lost to another caller"]
    assert [fault for fault in faults if not counts["fault", fault]] == []


def test_the_seeds_get_every_kind_of_command_acknowledged(counts):
    commands = [
        *get_args(Action),
        *("start", "withdraw", "cancel", "urge", "comments", "reassign", "batch"),
        *("incident retry", "incident assign", "incident cancel", "lease", "complete", "fail", "extend"),
        *("handover job", "archive job"),
    ]
    assert [name for name in commands if not counts["commands acknowledged", name]] == []


def test_the_seeds_reach_every_kind_of_wait_and_ending(counts):
    events = ["join.reached", "timer.fired", "node.escalated", "child.ended", "instance.copied", "instance.returned"]
    events += ["table.matched", "total.reserved"]
    assert [name for name in events if not counts["events", name]] == []
    endings = ["approved", "rejected", "cancelled", "failed", "archived"]
    assert [name for name in endings if not counts["requests", name]] == []
    assert counts["seeds", "with a step of more than 100 people"]
    assert counts["seeds", "with damaged items"]
    assert counts["seeds", "checks of a request approved within a limit"]
    assert counts["calls", "that change a limit, a manager or a table"]
    assert counts["calls", "to a receiver that hangs"]
    assert [outcome for outcome in ("applied", "refused", "declined") if not counts["changes", outcome]] == []


def test_one_seed_gives_the_same_run_twice():
    first, second = ([simulate(seed) for seed in range(5)] for _ in range(2))
    assert first == second
    assert len({outcome.digest for outcome in first}) == 5


def test_a_seed_gives_the_same_run_in_another_process_that_hashes_differently():
    def digest(hash_seed):
        command = [sys.executable, "-m", "tests.simulation", "--seeds", "8"]
        environment = os.environ | {"PYTHONHASHSEED": hash_seed}
        done = subprocess.run(command, env=environment, cwd=Path(__file__).parents[2], capture_output=True, check=True)
        return done.stdout.partition(b"digest ")[2]

    assert digest("1") == digest("2") != b""
