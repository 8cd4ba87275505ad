"""Python's values into the library's words and limits, and back."""

import functools
import math
import operator
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, SupportsIndex, TypeAlias

from . import _native
from ._errors import InputError

Limits: TypeAlias = tuple[float, int, int]
Settings: TypeAlias = Mapping[str, int | Iterable[Any]] | None
StrPath: TypeAlias = str | os.PathLike[str]

DEFAULT_TIME = 60.0
_MAX_HEAP = 2**62
_NUMBER = re.compile(r"0|[1-9][0-9]*")
_digits_are_numbers = functools.lru_cache(maxsize=64)(_native.digits_are_numbers)
_default_memory = functools.cache(_native.default_memory)


def natural(name: str, number: SupportsIndex, most: int | None = None) -> int:
    """An argument that must be a whole number from 0."""
    if not isinstance(number, SupportsIndex):
        raise TypeError(f"`{name}` must be an integer, such as 10**6, not {type(number).__name__}")
    whole = operator.index(number)
    if whole < 0 or (most is not None and whole > most):
        raise InputError(f"`{name}` must be at least 0" + ("" if most is None else f" and at most {most}"))
    return whole


def heap(name: str, number: SupportsIndex) -> int:
    """An argument that is a heap that a sequence can index."""
    return natural(name, number, _MAX_HEAP)


def heaps(start: int, to: int) -> tuple[int, int]:
    """The ends of a range of heaps."""
    first, last = heap("start", start), heap("to", to)
    if first > last:
        raise InputError(f"`start`, {first}, is past `to`, {last}")
    return first, last


def limits(
    time: float | None, memory: int | None, threads: int | None, *, is_bounded: bool = False
) -> Limits:
    """The limits, with their defaults. Work whose end is set has no time limit unless one is given."""
    if time is None:
        time = math.inf if is_bounded else DEFAULT_TIME
    if isinstance(time, str) or not time >= 0:
        raise InputError("`time` must be a number of seconds, or math.inf")
    size = _default_memory() if memory is None else min(natural("memory", memory), 2**64 - 1)
    return time, size, 0 if threads is None else natural("threads", threads, 1024)


def word(item: object) -> str:
    """One word of a position."""
    if isinstance(item, str):
        return item
    if isinstance(item, tuple):
        return ",".join(map(word, item))
    if not isinstance(item, SupportsIndex):
        raise TypeError(f"a position holds integers, strings and tuples, not {type(item).__name__}")
    number = operator.index(item)
    return "-" * (number < 0) + _native.to_digits(abs(number))


def _setting(value: object) -> str:
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return "[" + ",".join(map(_setting, value)) + "]"
    if not isinstance(value, SupportsIndex):
        raise TypeError(f"a parameter is an integer or a list, not {type(value).__name__}")
    return word(value)


def settings(let: Settings) -> list[tuple[str, str]]:
    """The parameters of rules, as the library reads them."""
    return [(name, _setting(value)) for name, value in (let or {}).items()]


def parts(position: object) -> list[Any]:
    """The items of a position, which may be given as one item."""
    if isinstance(position, Iterable) and not isinstance(position, str | bytes):
        return list(position)
    return [position]


def number(text: Any) -> Any:
    """The integer that a result spells, or else the result as it is."""
    return _native.from_digits(text) if isinstance(text, str) and _NUMBER.fullmatch(text) else text


def items(game: str, words: list[str]) -> Iterator[Any]:
    """The words of a position, with numbers as integers and the states of rules as tuples."""
    previous = ""
    for text in words:
        game = text if previous == "+" else game
        pieces = text.split(",")
        if not _digits_are_numbers(game) or not all(map(_NUMBER.fullmatch, pieces)):
            yield text
        else:
            yield tuple(map(number, pieces)) if len(pieces) > 1 else number(text)
        previous = text
