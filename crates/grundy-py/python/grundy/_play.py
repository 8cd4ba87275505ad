"""Games against the computer, and drills."""

import json
import random
from dataclasses import dataclass, field
from html import escape
from typing import Any, Literal

from . import _arguments, _native
from ._arguments import Limits, Settings, limits, natural
from ._errors import InputError
from ._queries import _spec
from ._results import Move, _Result


class _Drawn:
    """Prints as its picture and a line of words."""

    def _repr_html_(self) -> str:
        return f"<pre>{escape(repr(self))}</pre>"


class Match(_Drawn):
    """A game in progress, from `play`. It is your turn unless it is over."""

    def __init__(
        self, game: str, board: _native.Board, player: _native.Player, misere: bool, allowed: Limits
    ) -> None:
        self._game, self._board, self._player, self._misere, self._limits = (
            game,
            board,
            player,
            misere,
            allowed,
        )
        self._earlier: list[tuple[_native.Board, Move | None]] = []
        self._is_yours = True
        self.reply: Move | None = None
        """The computer's last move."""

    @property
    def position(self) -> list[Any]:
        """The position, which `solve` and `moves` take."""
        return list(_arguments.items(self._game, self._board.words()))

    @property
    def winner(self) -> Literal["you", "computer"] | None:
        """Who has won, once there is no move."""
        if not self._board.is_over(self._limits):
            return None
        return "you" if self._is_yours == self._misere else "computer"

    def move(self, typed: str) -> "Match":
        """Makes a move, typed as the command takes it, and has the computer reply."""
        if not self._is_yours:
            raise InputError("the game is over")
        before = self._board, self.reply
        self._answer(self._board.after(typed, self._limits)[1])
        self._earlier.append(before)
        return self

    def undo(self) -> "Match":
        """Takes back your last move, and the reply."""
        if not self._earlier:
            raise InputError("there is no move of yours to take back")
        (self._board, self.reply), self._is_yours = self._earlier.pop(), True
        return self

    def _answer(self, board: _native.Board) -> None:
        found = self._player.reply(board, self._limits)
        self._board, self._is_yours = (board, False) if found is None else (found[1], True)
        self.reply = None if found is None else Move(self.position, found[0])

    def __repr__(self) -> str:
        last = f"My move: {self.reply.text}\n" if self.reply else ""
        end = {None: "Your move.", "you": "You win!", "computer": "I win."}[self.winner]
        return f"{last}{self._board.draw().rstrip()}\n{end}"


@dataclass(frozen=True, repr=False)
class Marking(_Result):
    """The verdict on an answer to a drill."""

    correct: bool
    solution: str
    explanation: str | None = field(repr=False)
    """Why the solution is right, if the answer was not."""


class Drill(_Drawn):
    """One question about one position, from `train`."""

    def __init__(self, game: str, drill: _native.Drill, allowed: Limits) -> None:
        self._drill, self._limits = drill, allowed
        self._board, is_turn, self.level = drill.describe()
        self.position = list(_arguments.items(game, self._board.words()))
        self.question = "Go first or second?" if is_turn else "Find a winning move."

    def mark(self, answer: str) -> Marking:
        """Marks "first", "second" or a move."""
        text, explanation = self._drill.mark(answer, self._limits)
        return Marking._from(json.loads(text) | {"explanation": explanation})

    def __repr__(self) -> str:
        return f"{self._board.draw().rstrip()}\n{self.question}"


def _seed(seed: int | None) -> int:
    return random.getrandbits(32) if seed is None else natural("seed", seed, 2**64 - 1)


def play(
    game: str,
    position: object = (),
    *,
    misere: bool = False,
    second: bool = False,
    level: Literal["careless", "casual", "strong", "perfect"] = "perfect",
    seed: int | None = None,
    let: Settings = None,
    row: str | None = None,
    graph_format: str | None = None,
    time: float | None = None,
    memory: int | None = None,
    threads: int | None = None,
) -> Match:
    """Starts a game against the computer, which moves first if you go `second`. The limits are for each move.

    >>> play("nim", [2, 2]).move("1:1").reply
    Move(to=[1, 1], text='take 1 from heap 2')
    """
    words, allowed = list(map(_arguments.word, _arguments.parts(position))), limits(time, memory, threads)
    board = _native.Board(_spec(game, let, row, graph_format), words, allowed)
    match = Match(game, board, _native.Player(level, misere, _seed(seed)), misere, allowed)
    if second:
        match._answer(board)
    return match


def train(
    game: str = "nim",
    rounds: int = 10,
    *,
    misere: bool = False,
    seed: int | None = None,
    let: Settings = None,
    time: float | None = None,
    memory: int | None = None,
    threads: int | None = None,
) -> list[Drill]:
    """Drills of rising difficulty, untimed. The same `seed` gives the same set as the command does.

    >>> train("nim", 1)[0].question
    'Go first or second?'
    """
    spec, chosen, allowed = _spec(game, let), _seed(seed), limits(time, memory, threads)
    return [
        Drill(game, _native.Drill(spec, misere, chosen, number, allowed), allowed)
        for number in range(natural("rounds", rounds, 65535))
    ]
