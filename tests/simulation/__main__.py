"""`python -m tests.simulation --seeds 10000` runs many seeds and counts what happened in them."""

import hashlib
import time
import traceback
from collections import Counter
from itertools import groupby

import typer

from tests.simulation.run import SeedFailed, simulate


def main(first: int = 0, seeds: int = 1):
    counts, failed, digest, began = Counter(), [], hashlib.sha256(), time.process_time()
    for seed in range(first, first + seeds):
        try:
            outcome = simulate(seed)
        except SeedFailed as failure:
            failed.append(seed)
            typer.echo(traceback.format_exc() if seeds == 1 else str(failure), err=True)
        else:
            counts += outcome.counts
            digest.update(outcome.digest.encode())
        if (seed - first + 1) % 500 == 0:
            typer.echo(f"{seed - first + 1:,} seeds run, {len(failed)} failed", err=True)
    for group, rows in groupby(sorted(counts.items()), lambda row: row[0][0]):
        typer.echo(group)
        for (_, name), count in rows:
            typer.echo(f"{count:>12,}  {name}")
    typer.echo(f"{seeds:,} seeds in {time.process_time() - began:.0f} s of processor time; failed: {failed or 'none'}")
    typer.echo(f"digest {digest.hexdigest()}")
    raise typer.Exit(bool(failed))


if __name__ == "__main__":
    typer.run(main)
