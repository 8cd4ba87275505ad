"""Judges' files and certificates."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Literal

from . import _native
from ._arguments import Settings, StrPath, limits, natural
from ._errors import FileError, InputError
from ._queries import _answer, _spec
from ._results import Answer, Table, _Result


@dataclass(frozen=True, repr=False)
class Verdict(_Result):
    """What `verify` found. It is true only if the claim holds."""

    verified: bool
    claim: str | None
    reason: str | None
    """Why the certificate fails."""

    def __bool__(self) -> bool:
        return self.verified


@contextmanager
def _opened(file: StrPath | None, text: str | None) -> Iterator[tuple[BinaryIO, str]]:
    if file is None and text is not None:
        yield io.BytesIO(text.encode()), "the text"
        return
    if file is None or text is not None:
        raise InputError("give the name of a file, or else `text`")
    try:
        opened = Path(file).open("rb")
    except OSError as error:
        raise FileError(f"cannot read {os.fspath(file)}: {error.strerror}") from error
    with opened:
        yield opened, os.fspath(file)


def batch(
    game: str,
    file: StrPath | None = None,
    *,
    text: str | None = None,
    layout: Literal["lines", "cases", "counted"] = "lines",
    width: int | None = None,
    until: Literal["total", "end", "zeros"] = "total",
    read: str | None = None,
    position: str | None = None,
    misere: bool = False,
    moves: int | Literal["all"] = 0,
    value: bool = False,
    players: int | None = None,
    guess: bool = False,
    let: Settings = None,
    row: str | None = None,
    graph_format: str | None = None,
    time: float | None = None,
    memory: int | None = None,
    threads: int | None = None,
) -> Table[Answer]:
    """Solves each position of a judge's file, or of `text`, keeping tables from one to the next.

    `layout`, `width` and `until` say how the input divides, or else `read` and `position` describe it, as the options
    of the command do. The other arguments are those of `solve`, but there is no time limit unless one is given.

    >>> [answer.outcome for answer in batch("nim", text="2  2 6 6  1 4", layout="counted")]
    ['P', 'N']
    """
    if (position is not None) if read is None else (layout, width, until) != ("lines", None, "total"):
        raise InputError("`position` goes with `read`, and `layout`, `width` and `until` do not")
    if width is not None and natural("width", width, 2**32 - 1) == 0:
        raise InputError("`width` must be at least 1")
    most = None if moves == "all" else min(natural("moves", moves), 2**31)
    options = misere, most, value, None if players is None else natural("players", players, 2**31), guess
    spec, allowed = _spec(game, let, row, graph_format), limits(time, memory, threads, is_bounded=True)
    with _opened(file, text) as opened:
        return Table(
            map(
                _answer, _native.batch(spec, opened, (layout, width, until, read, position), options, allowed)
            )
        )


def verify(
    file: StrPath | None = None,
    *,
    text: str | None = None,
    time: float | None = None,
    memory: int | None = None,
    threads: int | None = None,
) -> Verdict:
    """Checks a certificate, from a file or as `text`."""
    with _opened(file, text) as opened:
        verified, words = _native.verify(opened, limits(time, memory, threads, is_bounded=True))
    return Verdict(True, words, None) if verified else Verdict(False, None, words)
