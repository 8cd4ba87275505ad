"""What the queries return. Each result is plain data, which pickles."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TypeVar

from ._errors import InputError
from ._html import table

_R = TypeVar("_R", bound="_Result")


def _repr(value: object) -> str:
    """As `repr`, but for integers too long for it."""
    if isinstance(value, list):
        return "[" + ", ".join(map(_repr, value)) + "]"
    if isinstance(value, int) and value.bit_length() > 10_000:
        return f"<an integer of {value.bit_length()} bits>"
    return repr(value)


@dataclass(frozen=True, repr=False)
class _Result:
    @classmethod
    def _from(cls: type[_R], known: Mapping[str, Any]) -> _R:
        return cls(**{each.name: known.get(each.name) for each in fields(cls)})

    def _shown(self) -> list[tuple[str, Any]]:
        return [(each.name, getattr(self, each.name)) for each in fields(self) if each.repr]

    def __repr__(self) -> str:
        return (
            f"{type(self).__name__}({', '.join(f'{name}={_repr(value)}' for name, value in self._shown())})"
        )

    def _repr_html_(self) -> str:
        return table(row for row in self._shown() if row[1] is not None)


class Table(list[_R]):
    """A list of results, of which a notebook shows the first hundred as a table."""

    def _repr_html_(self) -> str:
        rows = [each._shown() for each in self[:100]]
        html = table(
            ([cell for _, cell in row] for row in rows), [name for name, _ in rows[0]] if rows else ()
        )
        return html + (f"<p>and {len(self) - 100} more</p>" if len(self) > 100 else "")


@dataclass(frozen=True, repr=False)
class Vertex(_Result):
    """A vertex of a graph, as the place of one token."""

    name: str
    outcome: Literal["N", "P", "D"]
    value: int | str | None
    distance: int | None
    """How many moves the game lasts, if the winner hurries and the loser delays."""


@dataclass(frozen=True, repr=False)
class Move(_Result):
    """A move: the position `to` that it leads to, which `solve` takes back, and the move in words."""

    to: list[Any]
    text: str


@dataclass(frozen=True, repr=False)
class Option(Move):
    """A move, with what it leaves the opponent: the outcome P if it wins, and in normal play a value."""

    outcome: Literal["N", "P", "D"]
    value: int | str | None


@dataclass(frozen=True, repr=False)
class Answer(_Result):
    """Who wins a position, how and why. What is unknown is None."""

    game: str
    position: list[Any]
    convention: Literal["normal", "misere"]
    outcome: Literal["N", "P", "D"]
    """N if the player to move wins, P if that player loses, and D for a draw."""
    value: int | str | None
    """The value in normal play. An ordinal, or a value of a game with cycles, is a string."""
    winning: list[Move]
    """Winning moves, up to the number asked for."""
    winning_count: int | None
    method: str
    winner: int | None = field(default=None, repr=False)
    """With `players`, the winner's seat, counted from the mover's 0."""
    explanation: str | None = field(default=None, repr=False)
    proved: bool = field(default=True, repr=False)
    """False only if `guess` let a law that is only observed answer. The method is then `guess`."""

    def _repr_html_(self) -> str:
        facts = [row for row in [*self._shown(), ("winner", self.winner)] if row[0] != "winning"]
        html = table(row for row in facts if row[1] is not None)
        if self.winning:
            html += table(((move.text, move.to) for move in self.winning[:100]), ("winning move", "leads to"))
        return html + (f"<pre>{escape(self.explanation)}</pre>" if self.explanation else "")


@dataclass(frozen=True, repr=False)
class Period(_Result):
    """What is known of the law g(n + period) = g(n) + saltus for all n from the preperiod on."""

    game: str
    status: Literal["proved", "observed", "none"]
    """A law that is only observed may fail later."""
    period: int | None
    preperiod: int | None
    saltus: int | None
    computed_to: int
    """The last heap that the proof reads or, without a proof, the last heap computed."""
    provable: bool = field(repr=False)
    """Whether a theorem could prove a period of this game from enough values."""
    generating_function: str | None = field(repr=False)
    """The sum of x^h over the losing heaps h."""
    stopped: Exception | None = field(compare=False)
    """The `LimitError` that ended the work early, if one did."""
    certificate: str | None = field(default=None, repr=False, compare=False)
    """The text of the certificate, if it was asked for and there is a proof."""


@dataclass(frozen=True, repr=False)
class Quotient(_Result):
    """A misère quotient. A sum of heaps is lost just when the product of their elements is in `p_set`."""

    game: str
    complete: bool
    """Whether this is proved to be the whole game's. If not, it is exact up to heap `computed_to`."""
    order: int
    p_size: int
    period: int | None
    preperiod: int | None
    computed_to: int
    generators: dict[str, int]
    """Each generator's letter, and its first heap."""
    relations: list[str] = field(repr=False)
    p_set: list[str] = field(repr=False)
    heaps: list[str] = field(repr=False)
    """The element of each heap from 0."""
    growth: dict[int, int] = field(repr=False)
    """Each heap at which the quotient grew, and the order from there on."""
    stopped: Exception | None = field(compare=False)
    """The `LimitError` that ended the work early, if one did."""
    certificate: str | None = field(default=None, repr=False, compare=False)
    """The text of the certificate, if it was asked for and there is a proof."""

    def _repr_html_(self) -> str:
        lists = [(name, getattr(self, name)) for name in ("relations", "p_set", "heaps", "growth")]
        return table(row for row in self._shown() + lists if row[1] is not None)


@dataclass(frozen=True, repr=False)
class Count(_Result):
    """How many positions the player to move wins and loses."""

    winning: int
    losing: int

    @property
    def proved(self) -> bool:
        """False only if `guess` let a law that is only observed give the values."""
        return not isinstance(self, GuessedCount)


class GuessedCount(Count):
    """A count that rests on a law that is only observed."""


@dataclass(frozen=True, repr=False)
class Family(_Result):
    """A family of games, described for people."""

    name: str
    usage: str
    summary: str
    rules: str = field(repr=False)
    example: str
    credit: str = field(repr=False)


@dataclass(frozen=True)
class Plot:
    """A picture, which a notebook displays."""

    svg: str = field(repr=False)

    def save(self, path: str | PathLike[str]) -> None:
        """Writes the picture to a file, whose name must end in `.svg`."""
        if Path(path).suffix.lower() != ".svg":
            raise InputError(f"{path} must end in .svg; the command's --plot also writes PNG")
        Path(path).write_text(self.svg, encoding="utf-8")

    def _repr_svg_(self) -> str:
        return self.svg
