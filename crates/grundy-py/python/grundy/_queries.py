"""The questions that can be asked of one game."""

import json
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from . import _arguments, _functions, _native
from ._arguments import Settings, StrPath, heap, limits, natural, number
from ._errors import InputError, OutOfMemoryError
from ._functions import Function
from ._results import Answer, Count, Family, GuessedCount, Move, Option, Period, Plot, Quotient, Table, Vertex

if TYPE_CHECKING:
    from numpy.typing import NDArray

Game: TypeAlias = str | Function


def _spec(
    game: Game, let: Settings, row: str | None = None, graph_format: str | None = None
) -> tuple[str, list[tuple[str, str]], Callable[[int], list[list[int]]] | None]:
    options = [pair for pair in (("--row", row or ""), ("--graph-format", graph_format or "")) if pair[1]]
    if isinstance(game, str):
        return game, _arguments.settings(let) + options, None
    if not callable(game):
        raise TypeError(f'a game is a string, such as "0.77", or a function, not {type(game).__name__}')
    if let or options:
        raise InputError("`let`, `row` and `graph_format` are not for games that are given by a function")
    return _functions.name(game), [], _functions.on_heaps(game)


def _answer(text: str, explanation: str | None = None) -> Answer:
    found = json.loads(text)

    def read(words: list[str]) -> list[Any]:
        return list(_arguments.items(found["game"], words))

    return Answer._from(
        found
        | {
            "position": read(found["position"]),
            "value": number(found["value"]),
            "winning": [Move(read(move["to"]), move["text"]) for move in found["winning"]],
            "winning_count": number(found["winning_count"]),
            "explanation": explanation,
        }
    )


def solve(
    game: Game,
    position: object = (),
    *,
    misere: bool = False,
    moves: int | Literal["all"] = 10,
    value: bool = False,
    explain: bool = False,
    players: int | None = None,
    guess: bool = False,
    let: Settings = None,
    row: str | None = None,
    graph_format: str | None = None,
    time: float | None = None,
    memory: int | None = None,
    threads: int | None = None,
) -> Answer:
    """Who wins `position`, its value and its winning moves.

    The position is a list of integers of any size, strings and tuples; `"+"` and a game's word start
    another game of a sum. If `game` is a function, the position is a list of its states, or one state.

    `moves` is how many winning moves to list. `value` insists on the value, even if it takes a long search.
    `players` is for Nim. `let` overrides the parameters of rules. `guess` allows a law that is only observed,
    where nothing else reaches. `row` and `graph_format` are as `--row` and `--graph-format`.

    >>> solve("kayles", [10**100, "+", "nim", 3]).value
    2
    """
    spec, parts, allowed = (
        _spec(game, let, row, graph_format),
        _arguments.parts(position),
        limits(time, memory, threads),
    )
    most = None if moves == "all" else min(natural("moves", moves), 2**31)
    if not isinstance(game, str):
        if explain or players is not None:
            raise InputError("`explain` and `players` are not for games that are given by a function")
        parts = [position] if isinstance(position, tuple) and position else parts
        return _functions.solve(game, parts, misere, most, allowed)
    options = misere, most, value, explain, None if players is None else natural("players", players, 2**31)
    return _answer(*_native.solve(spec, list(map(_arguments.word, parts)), options, guess, allowed))


def moves(
    game: str,
    position: object,
    *,
    misere: bool = False,
    let: Settings = None,
    row: str | None = None,
    graph_format: str | None = None,
    time: float | None = None,
    memory: int | None = None,
    threads: int | None = None,
) -> Table[Option]:
    """Every move from a position, with the outcome and the value that it leaves.

    >>> [(option.to, option.value) for option in moves("subtract:1,3", 3)]
    [([2], 0), ([0], 0)]
    """
    words = [_arguments.word(part) for part in _arguments.parts(position)]
    found = json.loads(
        _native.moves(_spec(game, let, row, graph_format), words, misere, limits(time, memory, threads))
    )
    return Table(
        Option(
            list(_arguments.items(found["game"], each["to"])),
            each["text"],
            each["outcome"],
            number(each["value"]),
        )
        for each in found["moves"]
    )


def values(
    game: Game,
    to: int,
    *,
    start: int = 0,
    misere: bool = False,
    outcomes: bool = False,
    genus: bool = False,
    checkpoint: StrPath | None = None,
    let: Settings = None,
    time: float | None = None,
    memory: int | None = None,
    threads: int | None = None,
) -> "NDArray[Any]":
    """The values of heaps `start` to `to`, both included, as an array of int64.

    A two-heap game gives a square array. Misère play and `outcomes` give "N" or "P" for each
    position, and `genus` gives its genus as text. If some values are
    not numbers, as in a game with cycles, the array holds objects. `checkpoint` is a file to resume from and
    keep current.

    >>> values("kayles", to=8)
    array([0, 1, 2, 3, 1, 4, 3, 2, 1])
    """
    # NumPy takes a while to load, and nothing else needs it.
    import numpy

    spec, (first, last) = _spec(game, let), _arguments.heaps(start, to)
    allowed = limits(time, memory, threads, is_bounded=True)
    is_text = misere or outcomes or genus
    is_plain = isinstance(game, str) and not is_text
    if (last - first + 1) * (8 if is_plain else 128) > allowed[1]:
        raise OutOfMemoryError(f"{last - first + 1} values do not fit in the memory limit")
    if checkpoint is not None and not is_plain:
        raise InputError("checkpoints are for named games and rules, in normal play")
    if not isinstance(game, str) and not genus:
        worths = numpy.array(_functions.worths(game, range(first, last + 1), misere, allowed), numpy.int64)
        return numpy.where(worths, "N", "P") if is_text else worths
    words = _native.values(spec, (first, last), checkpoint, allowed) if is_plain else None
    if words is not None:
        return numpy.frombuffer(words, numpy.int64)
    texts, is_grid = _native.cells(spec, (first, last), (misere, outcomes, genus), allowed)
    if is_text or all(map(str.isdigit, texts)):
        array = numpy.array(texts) if is_text else numpy.fromiter(map(int, texts), numpy.int64)
    else:
        array = numpy.array(list(map(number, texts)), object)
    return array.reshape(last - first + 1, -1) if is_grid else array


def vertices(
    game: str,
    *,
    misere: bool = False,
    graph_format: str | None = None,
    time: float | None = None,
    memory: int | None = None,
    threads: int | None = None,
) -> Table[Vertex]:
    """Each vertex of a game on a graph, such as `"graph:moves.csv"`, with who wins a token there."""
    found = _native.vertices(
        _spec(game, None, None, graph_format), misere, limits(time, memory, threads, is_bounded=True)
    )
    return Table(Vertex(name, outcome, number(value), distance) for name, outcome, value, distance in found)


def period(
    game: Game,
    to: int | None = None,
    *,
    misere: bool = False,
    kind: int | Iterable[int] = (),
    certificate: bool = False,
    checkpoint: StrPath | None = None,
    let: Settings = None,
    time: float | None = None,
    memory: int | None = None,
    threads: int | None = None,
) -> Period:
    """The least period of a game's values, proved or only observed, from the heaps up to `to`.

    If time or memory runs out, the result is what the values so far show, and `stopped` says why. For rules
    on a kind and a size, `kind` says whose period is wanted. `certificate` asks for the text that `verify` checks.

    >>> found = period("kayles")
    >>> found.status, found.period, found.preperiod
    ('proved', 12, 71)
    """
    allowed = limits(time, memory, threads, is_bounded=to is not None)
    heaps = to and heap("to", to), [natural("kind", each, 2**32 - 1) for each in _arguments.parts(kind)]
    text, stopped, proof = _native.period(_spec(game, let), heaps, (misere, certificate), checkpoint, allowed)
    return Period._from(json.loads(text) | {"stopped": stopped, "certificate": proof})


def quotient(
    game: Game,
    to: int | None = None,
    *,
    certificate: bool = False,
    let: Settings = None,
    time: float | None = None,
    memory: int | None = None,
    threads: int | None = None,
) -> Quotient:
    """The misère quotient of a game of heaps, until it is complete or covers heap `to`.

    If a limit is met, the result is the last verified partial quotient, and `stopped` says why.

    >>> quotient("kayles").order
    40
    """
    allowed = limits(time, memory, threads, is_bounded=to is not None)
    text, stopped, proof = _native.quotient(_spec(game, let), to and heap("to", to), certificate, allowed)
    found = json.loads(text)
    generators = {each["name"]: each["heap"] for each in found["generators"]}
    growth = {each["heap"]: each["order"] for each in found["growth"]}
    return Quotient._from(
        found | {"generators": generators, "growth": growth, "stopped": stopped, "certificate": proof}
    )


def count(
    game: Game,
    *,
    heaps: int | range = 1,
    start: int = 0,
    to: int | None = None,
    sizes: Iterable[int] | None = None,
    unordered: bool = False,
    distinct: bool = False,
    mod: int | None = None,
    misere: bool = False,
    guess: bool = False,
    let: Settings = None,
    time: float | None = None,
    memory: int | None = None,
    threads: int | None = None,
) -> Count:
    """How many positions of `heaps` heaps, each of `start` to `to` counters, win and lose.

    `heaps` may be a range, and `sizes` lists the sizes in place of `start` and `to`. `unordered` counts positions
    that differ only in their order as one, `distinct` allows no two heaps alike, and `mod` gives remainders.

    >>> count("subtract:squares", heaps=3, to=29, unordered=True)
    Count(winning=3800, losing=1160)
    """
    if (to is None) == (sizes is None) or (sizes is not None and start):
        raise InputError("give `to`, or else `sizes`")
    if isinstance(heaps, range) and heaps.step != 1:
        raise InputError("a range of `heaps` must have a step of 1")
    fewest, most = (heaps.start, heaps.stop - 1) if isinstance(heaps, range) else (heaps, heaps)
    listed = None if sizes is None else [natural("sizes", size) for size in sizes]
    each = natural("start", start), natural("to", to or 0), listed
    # A far end is reached by a period, which may never be found.
    allowed = limits(time, memory, threads, is_bounded=listed is None and each[1] < 2**32)
    options = unordered, distinct, mod and natural("mod", mod), misere, guess
    ends = natural("heaps", fewest), natural("heaps", most)
    winning, losing, proved = _native.count(_spec(game, let), ends, each, options, allowed)
    return (Count if proved else GuessedCount)(winning, losing)


def plot(
    game: Game,
    to: int,
    *,
    start: int = 0,
    wrap: bool = False,
    misere: bool = False,
    let: Settings = None,
    time: float | None = None,
    memory: int | None = None,
    threads: int | None = None,
) -> Plot:
    """A picture of the values of heaps `start` to `to`, or the map of a two-heap game.

    `wrap` seeks the period up to heap `to`, and draws the values in rows of that length.
    """
    if wrap and (misere or start):
        raise InputError("`wrap` is for normal play, from heap 0")
    allowed = limits(time, memory, threads, is_bounded=True)
    return Plot(_native.plot(_spec(game, let), _arguments.heaps(start, to), misere, wrap, allowed))


def games() -> Table[Family]:
    """The families of games that have names."""
    return Table(map(Family._from, json.loads(_native.games())))
