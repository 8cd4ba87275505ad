"""A solver for impartial games: who wins, how, and why.

>>> import grundy
>>> grundy.solve("nim", [3, 4, 5]).winning
[Move(to=[1, 4, 5], text='take 2 from heap 1')]

A game is a word, as the command takes it (``"kayles"``, ``"0.137"``, ``"subtract:1..3"``, a line of rules),
or a function that yields the moves from a state. Long calls release the GIL and stop on Ctrl-C. Each takes
these limits:

``time``
    Seconds, or ``math.inf``. The default is 60, or none where ``to`` says how far to go.
``memory``
    Bytes. The default is half of what the machine, or the job's cgroup, allows.
``threads``
    The default is one for each core.
"""

from ._errors import (
    FileError,
    GrundyError,
    InputError,
    LimitError,
    OutOfMemoryError,
    OutOfReachError,
    OutOfTimeError,
    Span,
)
from ._files import Verdict, batch, verify
from ._forms import Comparison, Form, MisereComparison, compare, form
from ._laws import Formula, Losing, formula, losing
from ._native import VERSION as __version__
from ._nimber import Nimber, calc
from ._play import Drill, Marking, Match, play, train
from ._queries import count, games, moves, period, plot, quotient, solve, values, vertices
from ._results import Answer, Count, Family, Move, Option, Period, Plot, Quotient, Table, Vertex
from ._sweep import Record, Records, sweep

__all__ = [
    "Answer",
    "Comparison",
    "Count",
    "Drill",
    "Family",
    "FileError",
    "Form",
    "Formula",
    "GrundyError",
    "InputError",
    "LimitError",
    "Losing",
    "Marking",
    "Match",
    "MisereComparison",
    "Move",
    "Nimber",
    "Option",
    "OutOfMemoryError",
    "OutOfReachError",
    "OutOfTimeError",
    "Period",
    "Plot",
    "Quotient",
    "Record",
    "Records",
    "Span",
    "Table",
    "Verdict",
    "Vertex",
    "__version__",
    "batch",
    "calc",
    "compare",
    "count",
    "form",
    "formula",
    "games",
    "losing",
    "moves",
    "period",
    "play",
    "plot",
    "quotient",
    "solve",
    "sweep",
    "train",
    "values",
    "verify",
    "vertices",
]

# Tracebacks and pickles then use the public names, which stay the same from release to release.
for _name in __all__:
    if isinstance(globals()[_name], type):
        globals()[_name].__module__ = __name__
