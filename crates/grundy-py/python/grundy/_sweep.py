"""Sweeps, here or on a Dask cluster."""

import json
import os
from collections import Counter
from collections.abc import Iterable
from contextlib import closing
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from . import _native
from ._arguments import Limits, Settings, StrPath, heap, limits, settings
from ._errors import LimitError
from ._html import table

if TYPE_CHECKING:
    from distributed import Client

_IN_FLIGHT = 4096
"""How many games the scheduler holds at once."""


class Record(TypedDict):
    """One game of a sweep, just as its line of the file has it. See `Period` for the fields of the law."""

    version: int
    game: str
    status: Literal["proved", "observed", "none"]
    period: int | None
    preperiod: int | None
    saltus: int | None
    computed_to: int
    provable: bool
    generating_function: str | None
    largest: int | None
    """The largest value computed; None if the values are proved to rise for ever."""
    to: int
    stopped: dict[str, Any] | None
    """The `kind`, `message` and `limit` of whatever ended this game early."""


class Records(list[Record]):
    """The records of a sweep, in the order of its games. `pandas.DataFrame` takes them as they are."""

    def _repr_html_(self) -> str:
        counts = Counter(record["status"] for record in self)
        heading = ("game", "status", "period", "preperiod", "saltus", "computed_to", "largest")
        rows: list[list[object]] = [[record.get(name) for name in heading] for record in self[:64]]
        rows += [[f"and {len(self) - 64} more"]] * (len(self) > 64)
        return table([[len(self), *counts.values()]], ["games", *counts]) + table(rows, heading)


def sweep(
    pattern: str | Iterable[str],
    to: int,
    *,
    out: StrPath | None = None,
    client: "Client | None" = None,
    let: Settings = None,
    time: float | None = None,
    memory: int | None = None,
    threads: int | None = None,
) -> Records:
    """The period of each game of a family, from the heaps up to `to`.

    `pattern` is a code with `?` for any digit, `"subtract:subsets:1..7"`, a game, or a list of these. `out` is
    a file of JSON lines, shared with the command, which gains each record as it comes; a rerun does only what
    is missing. With a Dask `client` the games run on its workers, and only this process touches the file.

    `time` and `memory` are for each game, and one that runs out is recorded as stopped. The default memory
    is half this machine's, shared among its threads.

    >>> [record["game"] for record in sweep("0.7?", to=1000) if record["status"] == "proved"]
    ['0.7', '0.71', '0.72', '0.73', '0.75', '0.77']
    """
    seconds, size, count = limits(time, memory, threads, is_bounded=True)
    each = seconds, size // (count or os.cpu_count() or 1) if memory is None else size, 1
    patterns, last = [pattern] if isinstance(pattern, str) else list(pattern), heap("to", to)
    with closing(_native.Sweep(patterns, settings(let), last, out, each)) as run:
        if client is None:
            run.run(count)
        lost = [] if client is None else _distribute(run, client, last, each)
        records = Records(map(json.loads, run.finish()))
    if lost:
        message = f"workers kept dying during {len(lost)} games, such as {lost[0]}; the others are done"
        raise LimitError(f"{message}\nhint: set `memory` below the workers' own limit, and run it again")
    return records


def _record(game: str, to: int, each: Limits) -> str:
    """The task of a worker."""
    run = _native.Sweep([game], [], to, None, each)
    run.run(1)
    return run.finish()[0]


def _distribute(run: _native.Sweep, client: Any, to: int, each: Limits) -> list[str]:
    """Adds the record of each pending game, and returns the games that Dask gave up on.

    Dask reruns the tasks of a worker that dies, and in the end blames them all. So each of those is tried again alone.
    """
    suspects = _submit(run, client, run.pending(), to, each)
    return [lost for game in suspects for lost in _submit(run, client, [game], to, each)]


def _submit(run: _native.Sweep, client: Any, pending: list[str], to: int, each: Limits) -> list[str]:
    """Runs the games side by side. Each task yields one record, so none is added twice."""
    from distributed import KilledWorker, as_completed

    waiting, lost = iter(pending), []
    games: dict[object, str] = {}
    finished: Any = as_completed(loop=client.loop)  # type: ignore[no-untyped-call]

    def submit(count: int) -> None:
        batch = list(islice(waiting, count))
        futures = client.map(_record, batch, to=to, each=each, pure=False)
        games.update(zip(futures, batch, strict=True))
        finished.update(futures)

    try:
        submit(_IN_FLIGHT)
        for batch in finished.batches():
            for future in batch:
                try:
                    run.add(future.result())
                except KilledWorker:
                    lost.append(games[future])
                del games[future]
            submit(len(batch))
    finally:
        client.cancel(list(games))
    return lost
