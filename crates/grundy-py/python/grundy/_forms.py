"""Misère canonical forms, and comparisons."""

import json
from dataclasses import dataclass, field
from typing import Literal, overload

from . import _arguments, _native
from ._arguments import Settings, heap, limits
from ._errors import InputError
from ._queries import Game, _spec
from ._results import _Result


@dataclass(frozen=True, repr=False)
class Form(_Result):
    """The simplest game that can stand for a position in every misère sum."""

    form: str
    birthday: int
    genus: str
    normal_value: int = field(repr=False)
    misere_value: int = field(repr=False)
    tame: bool
    restive: bool = field(repr=False)
    restless: bool = field(repr=False)
    mate: str
    partitions: list[list[str]] | None = field(repr=False)
    """The ways to write it as a sum of primes, unless they take too long to find."""
    prime: bool | None = field(repr=False)


@dataclass(frozen=True, repr=False)
class Comparison(_Result):
    """How the values of two games compare, up to heap `to`."""

    games: list[str]
    to: int
    first_difference: int | None
    values: list[int] | None
    """The two values there."""
    shift: int | None
    """Heap n + shift of the first game has the value of heap n of the second."""
    proved: bool
    """Whether periods prove that for all heaps."""


@dataclass(frozen=True, repr=False)
class MisereComparison(_Result):
    """Whether two positions can stand for one another in every misère sum."""

    equal: bool
    witness: str | None
    """A form that tells them apart."""
    outcomes: list[str] | None
    """The outcome of each beside the witness."""


def form(
    game: str,
    position: object = (),
    *,
    let: Settings = None,
    row: str | None = None,
    graph_format: str | None = None,
    time: float | None = None,
    memory: int | None = None,
    threads: int | None = None,
) -> Form:
    """The misère canonical form of a position.

    >>> form("kayles", 5).form
    '*[2[2]321]'
    """
    words = list(map(_arguments.word, _arguments.parts(position)))
    return Form._from(
        json.loads(_native.form(_spec(game, let, row, graph_format), words, limits(time, memory, threads)))
    )


@overload
def compare(
    first: Game,
    second: Game,
    to: int | None = None,
    *,
    misere: Literal[False] = False,
    let: Settings = None,
    time: float | None = None,
    memory: int | None = None,
    threads: int | None = None,
) -> Comparison: ...
@overload
def compare(
    first: str,
    second: str,
    *,
    misere: Literal[True],
    let: Settings = None,
    time: float | None = None,
    memory: int | None = None,
    threads: int | None = None,
) -> MisereComparison: ...
def compare(
    first: Game,
    second: Game,
    to: int | None = None,
    *,
    misere: bool = False,
    let: Settings = None,
    time: float | None = None,
    memory: int | None = None,
    threads: int | None = None,
) -> Comparison | MisereComparison:
    """Compares the values of two games up to heap `to`, or 10,000; or in misère play, two positions.

    >>> compare("0.161", "0.36").first_difference
    519
    >>> compare("kayles 6", "nim 3", misere=True).equal
    True
    """
    specs, allowed = (
        (_spec(first, let), _spec(second, let)),
        limits(time, memory, threads, is_bounded=to is not None),
    )
    if not misere:
        return Comparison._from(
            json.loads(_native.compare(*specs, 10_000 if to is None else heap("to", to), allowed))
        )
    if to is not None or not (isinstance(first, str) and isinstance(second, str)):
        raise InputError('misère play compares two positions, such as "kayles 5", and has no `to`')
    return MisereComparison._from(json.loads(_native.compare_misere(*specs, allowed)))
