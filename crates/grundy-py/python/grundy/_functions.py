"""Games that are given by a Python function."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeAlias

from . import _native
from ._arguments import Limits, natural
from ._errors import OutOfMemoryError
from ._results import Answer, Move

Function: TypeAlias = Callable[[Any], Iterable[Any]]


def name(function: Function) -> str:
    """What results call the game."""
    return str(getattr(function, "__name__", "function"))


def _options(function: Function, state: object) -> list[list[Any]]:
    """Each move as a list of parts."""
    moves = function(state)
    if not isinstance(moves, Iterable):
        raise TypeError(f"{name(function)}({state!r}) must yield or return its moves, but gave {moves!r}")
    return [move if isinstance(move, list) else [move] for move in moves]


def on_heaps(function: Function) -> Callable[[int], list[list[int]]]:
    """The function as the library takes a game of heaps."""

    def moves(heap: int) -> list[list[int]]:
        label = f"each heap that {name(function)}({heap}) leaves"
        return [[natural(label, part, 2**64 - 1) for part in move] for move in _options(function, heap)]

    return moves


class States:
    """Numbers the states of a game, since search takes numbers."""

    BYTES = 512
    """About what a state costs, here and in the search."""

    def __init__(self, function: Function, limits: Limits) -> None:
        self.function = function
        self.most = limits[1] // self.BYTES
        self.states: list[Hashable] = []
        self.numbers: dict[Hashable, int] = {}

    def number(self, state: Hashable) -> int:
        number = self.numbers.setdefault(state, len(self.states))
        if number == len(self.states):
            if number > self.most:
                message = f"{name(self.function)} has reached {number} states, the last of them {state!r}"
                raise OutOfMemoryError(f"{message}; does play always come to an end?")
            self.states.append(state)
        return number

    def moves(self, number: int) -> list[list[int]]:
        options = _options(self.function, self.states[number])
        distinct = dict.fromkeys(tuple(map(self.number, move)) for move in options)
        return [list(move) for move in distinct]


def solve(function: Function, parts: list[Any], misere: bool, moves: int | None, limits: Limits) -> Answer:
    """Searches a sum of states."""
    game = States(function, limits)
    worth, sums = _native.search(game.moves, list(map(game.number, parts)), misere, moves != 0, alone(limits))
    winning = [[game.states[number] for number in numbers] for numbers in sums[:moves]]
    return Answer(
        game=name(function),
        position=parts,
        convention="misere" if misere else "normal",
        outcome="N" if worth else "P",
        value=None if misere else worth,
        winning=[Move(to, f"move to {to}") for to in winning],
        winning_count=None if worth and moves == 0 else len(sums),
        method="search",
    )


def worths(function: Function, heaps: range, misere: bool, limits: Limits) -> list[int]:
    """The value of each heap; in misère play 0 for a loss and 1 for a win."""
    game = States(function, limits)
    return _native.search_heaps(game.moves, list(map(game.number, heaps)), misere, alone(limits))


def alone(limits: Limits) -> Limits:
    """The function runs on one thread at a time."""
    return limits[0], limits[1], 1
