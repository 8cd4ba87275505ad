"""Laws, and the losing states in a box."""

import json
from dataclasses import dataclass, field
from html import escape
from typing import Any, Literal

from . import _native
from ._arguments import Settings, limits, natural
from ._errors import InputError
from ._queries import Game, _spec
from ._results import _Result


@dataclass(frozen=True, repr=False)
class Formula(_Result):
    """The law of a game: which states lose, or what each is worth. It prints as the command does."""

    game: str = field(repr=False)
    convention: Literal["normal", "misere"] = field(repr=False)
    subject: Literal["losing", "values"] = field(repr=False)
    names: list[str] = field(repr=False)
    """The names of the numbers of a state."""
    status: Literal["proved", "observed", "refuted", "none"]
    """A law that is only observed may fail beyond `checked_to`."""
    formula: str | None
    automaton: dict[str, Any] | None = field(repr=False)
    """Its `numeration`, and how many `states` it has."""
    rank: list[str] | None = field(repr=False)
    """What was proved to fall with each move, in dictionary order."""
    checked_to: int | None = field(repr=False)
    counterexample: list[str] | None = field(repr=False)
    """The words of a least state at which a refuted formula fails."""
    obstacle: str | None = field(repr=False)
    """What stood in the way of a proof."""
    text: str = field(repr=False)
    code: str | None = field(repr=False)
    """What `emit` asked for, if there is a law."""
    certificate: str | None = field(repr=False)
    """The text of the certificate, if it was asked for and the law is proved."""

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return f"<pre>{escape(self.text)}</pre>"


@dataclass(frozen=True, repr=False)
class Losing(_Result):
    """The losing states in a box, or a total over them."""

    names: list[str] = field(repr=False)
    states: list[tuple[int, ...]] | None
    """In dictionary order, unless a total was asked for."""
    total: int | None
    """The count or the sum."""
    proved: bool = field(repr=False)
    """False only if `guess` let a law that is only observed answer."""

    def _shown(self) -> list[tuple[str, Any]]:
        return [row for row in super()._shown() if row[1] is not None] + [("proved", False)] * (
            not self.proved
        )


def formula(
    game: Game,
    *,
    misere: bool = False,
    values: bool = False,
    heaps: int | None = None,
    where: str | None = None,
    check: str | None = None,
    rank: str | None = None,
    emit: Literal["python", "cpp", "dot", "mona", "walnut"] | None = None,
    certificate: bool = False,
    let: Settings = None,
    time: float | None = None,
    memory: int | None = None,
    threads: int | None = None,
) -> Formula:
    """Finds which states lose, or their `values`, for numbers of any size, and proves it if it can.

    `heaps` makes one state of several heaps, and `where` narrows the states to a set that no move leaves. `check`
    proves or refutes a formula of your own, and `rank` names what falls with each move. At a limit, the result says
    what was established.

    >>> formula("n -> n-1; n-3; n-4")
    Formula(status='proved', formula='n % 7 in [0, 2]')
    """
    question = misere, values, None if heaps is None else natural("heaps", heaps, 8)
    allowed = limits(time, memory, threads, is_bounded=False)
    found, text, code, proof = _native.formula(
        _spec(game, let), question, (where, check, rank, emit), certificate, allowed
    )
    return Formula._from({**json.loads(found), "text": text, "code": code, "certificate": proof})


def losing(
    game: Game,
    to: int,
    *,
    start: int = 0,
    heaps: int | None = None,
    misere: bool = False,
    value: int | None = None,
    where: str | None = None,
    count: bool = False,
    sum: str | None = None,
    mod: int | None = None,
    guess: bool = False,
    let: Settings = None,
    time: float | None = None,
    memory: int | None = None,
    threads: int | None = None,
) -> Losing:
    """The losing states, or those of one `value`, whose numbers all lie from `start` to `to`.

    `where` keeps only some. `count`, or `sum` of an expression, gives one total instead, and `mod` its remainder.

    >>> losing("wythoff", 7, where="a < b")
    Losing(states=[(1, 2), (3, 5), (4, 7)])
    >>> losing("nim", 10**18, heaps=2, count=True)
    Losing(total=1000000000000000001)
    """
    if count and sum is not None:
        raise InputError("ask for `count` or for `sum`, and not for both")
    term = "1" if count else sum
    if mod is not None and (term is None or natural("mod", mod) == 0):
        raise InputError("`mod` must be at least 1, and goes with `count` or `sum`")
    size = None if heaps is None else natural("heaps", heaps, 8)
    numbers = (
        natural("start", start),
        natural("to", to),
        size,
        None if value is None else natural("value", value),
    )
    allowed = limits(time, memory, threads, is_bounded=False)
    names, proved, states, total = _native.losing(
        _spec(game, let), numbers, (misere, guess), (where, term), allowed
    )
    if total is None:
        return Losing(names, list(map(tuple, states)), None, proved)
    return Losing(names, None, total % mod if mod else total, proved)
