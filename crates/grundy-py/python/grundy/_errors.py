"""The exceptions."""

import json
from dataclasses import dataclass


@dataclass(frozen=True)
class Span:
    """The piece of input at fault: characters `start` to `end` of `text`, which is one line."""

    file: str | None
    line: int | None
    text: str
    start: int
    end: int


class GrundyError(Exception):
    """The base of this package's exceptions."""

    span: Span | None = None
    """The piece of input at fault."""
    learnt: str | None = None
    """What was established before the work stopped."""
    hint: str | None = None
    """What to try."""


class InputError(GrundyError, ValueError):
    """The game, the position or an argument is malformed."""


class FileError(GrundyError, OSError):
    """A file could not be read or written."""


class LimitError(GrundyError):
    """The input is sound, but the work could not be finished."""


class OutOfTimeError(LimitError):
    """The time limit passed."""


class OutOfMemoryError(LimitError):
    """The work needs more memory than the limit allows."""


class OutOfReachError(LimitError):
    """No sound method reaches this position, whatever the limits."""


_CLASSES: dict[str, type[GrundyError]] = {
    "input": InputError,
    "io": FileError,
    "out-of-time": OutOfTimeError,
    "out-of-memory": OutOfMemoryError,
    "out-of-reach": OutOfReachError,
}


def from_json(text: str, details: str) -> GrundyError:
    """The exception for an error of the library. The native half calls this."""
    fields = json.loads(details)
    error = _CLASSES.get(fields["kind"], GrundyError)(text)
    error.span = Span(**fields["span"]) if fields["span"] else None
    error.learnt, error.hint = fields["learnt"], fields["hint"]
    return error
