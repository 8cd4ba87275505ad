"""The questions that can be asked of one game."""

import json
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from . import _arguments, _functions, _native
from ._arguments import Settings, StrPath, heap, limits, natural, number
from ._errors import InputError, OutOfMemoryError
from ._functions import Function
from ._results import Answer, Count, Family, GuessedCount, Move, Option, Period, Plot, Quotient

if TYPE_CHECKING:
    from numpy.typing import NDArray

Game: TypeAlias = str | Function


def _spec(
    game: Game, let: Settings
) -> tuple[str, list[tuple[str, str]], Callable[[int], list[list[int]]] | None]:
    if isinstance(game, str):
        return game, _arguments.settings(let), None
    if not callable(game):
        raise TypeError(f'a game is a string, such as "0.77", or a function, not {type(game).__name__}')
    if let:
        raise InputError("only rules have parameters for `let` to set")
    return _functions.name(game), [], _functions.on_heaps(game)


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
    time: float | None = None,
    memory: int | None = None,
    threads: int | None = None,
) -> Answer:
    """Who wins `position`, its value and its winning moves.

    The position is a list of integers of any size, strings and tuples; `"+"` and a game's word start
    another game of a sum. If `game` is a function, the position is a list of its states, or one state.

    `moves` is how many winning moves to list. `value` insists on the value, even if it takes a long search.
    `players` is for Nim. `let` overrides the parameters of rules. `guess` allows a law that is only observed,
    where nothing else reaches.

    >>> solve("kayles", [10**100, "+", "nim", 3]).value
    2
    """
    spec, parts, allowed = _spec(game, let), _arguments.parts(position), limits(time, memory, threads)
    most = None if moves == "all" else min(natural("moves", moves), 2**31)
    if not isinstance(game, str):
        if explain or players is not None:
            raise InputError("`explain` and `players` are not for games that are given by a function")
        parts = [position] if isinstance(position, tuple) and position else parts
        return _functions.solve(game, parts, misere, most, allowed)
    options = misere, most, value, explain, None if players is None else natural("players", players, 2**31)
    text, explanation = _native.solve(spec, list(map(_arguments.word, parts)), options, guess, allowed)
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


def moves(
    game: str,
    position: object,
    *,
    misere: bool = False,
    let: Settings = None,
    time: float | None = None,
    memory: int | None = None,
    threads: int | None = None,
) -> list[Option]:
    """Every move from a position, with the outcome and the value that it leaves.

    >>> [(option.to, option.value) for option in moves("subtract:1,3", 3)]
    [([2], 0), ([0], 0)]
    """
    words = [_arguments.word(part) for part in _arguments.parts(position)]
    found = json.loads(_native.moves(_spec(game, let), words, misere, limits(time, memory, threads)))
    return [
        Option(list(_arguments.items(found["game"], each["to"])), each["text"], each["outcome"], number(each["value"]))
        for each in found["moves"]
    ]


def values(
    game: Game,
    to: int,
    *,
    start: int = 0,
    misere: bool = False,
    checkpoint: StrPath | None = None,
    let: Settings = None,
    time: float | None = None,
    memory: int | None = None,
    threads: int | None = None,
) -> "NDArray[Any]":
    """The values of heaps `start` to `to`, both included, as an array of int64.

    A two-heap game gives a square array. Misère play gives "N" or "P" for each position. If some values are
    not numbers, as in a game with cycles, the array holds objects. `checkpoint` is a file to resume from and
    keep current.

    >>> values("kayles", to=8)
    array([0, 1, 2, 3, 1, 4, 3, 2, 1])
    """
    # NumPy takes a while to load, and nothing else needs it.
    import numpy

    spec, (first, last) = _spec(game, let), _arguments.heaps(start, to)
    allowed = limits(time, memory, threads, is_bounded=True)
    is_plain = isinstance(game, str) and not misere
    if (last - first + 1) * (8 if is_plain else 128) > allowed[1]:
        raise OutOfMemoryError(f"{last - first + 1} values do not fit in the memory limit")
    if checkpoint is not None and not is_plain:
        raise InputError("checkpoints are for named games and rules, in normal play")
    if not isinstance(game, str):
        worths = numpy.array(_functions.worths(game, range(first, last + 1), misere, allowed), numpy.int64)
        return numpy.where(worths, "N", "P") if misere else worths
    words = _native.values(spec, (first, last), checkpoint, allowed) if is_plain else None
    if words is not None:
        return numpy.frombuffer(words, numpy.int64)
    texts, is_grid = _native.cells(spec, (first, last), misere, allowed)
    if misere or all(map(str.isdigit, texts)):
        array = numpy.array(texts) if misere else numpy.fromiter(map(int, texts), numpy.int64)
    else:
        array = numpy.array(list(map(number, texts)), object)
    return array.reshape(last - first + 1, -1) if is_grid else array


def period(
    game: Game,
    to: int | None = None,
    *,
    misere: bool = False,
    checkpoint: StrPath | None = None,
    let: Settings = None,
    time: float | None = None,
    memory: int | None = None,
    threads: int | None = None,
) -> Period:
    """The least period of a game's values, proved or only observed, from the heaps up to `to`.

    If time or memory runs out, the result is what the values so far show, and `stopped` says why.

    >>> found = period("kayles")
    >>> found.status, found.period, found.preperiod
    ('proved', 12, 71)
    """
    allowed = limits(time, memory, threads, is_bounded=to is not None)
    text, stopped = _native.period(_spec(game, let), to and heap("to", to), misere, checkpoint, allowed)
    return Period._from(json.loads(text) | {"stopped": stopped})


def quotient(
    game: Game,
    to: int | None = None,
    *,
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
    text, stopped = _native.quotient(_spec(game, let), to and heap("to", to), allowed)
    found = json.loads(text)
    generators = {each["name"]: each["heap"] for each in found["generators"]}
    growth = {each["heap"]: each["order"] for each in found["growth"]}
    return Quotient._from(found | {"generators": generators, "growth": growth, "stopped": stopped})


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


def games() -> list[Family]:
    """The families of games that have names."""
    return [Family._from(entry) for entry in json.loads(_native.games())]
