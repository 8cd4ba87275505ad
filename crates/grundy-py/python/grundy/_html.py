"""Tables for notebooks."""

from collections.abc import Iterable, Sequence
from html import escape

from . import _native

_LONGEST = 400


def show(value: object) -> str:
    """A value as short text, even if it is or holds an integer too long for `str`."""
    if isinstance(value, list | tuple):
        text = ", ".join(map(show, value[:_LONGEST]))
    elif isinstance(value, dict):
        text = ", ".join(f"{key}: {show(item)}" for key, item in value.items())
    elif type(value) is int and value >= 0:
        text = _native.to_digits(value)
    else:
        text = "" if value is None else str(value)
    return text if len(text) <= _LONGEST else text[:_LONGEST] + "…"


def table(rows: Iterable[Sequence[object]], heading: Sequence[str] = ()) -> str:
    """An HTML table in which every cell is plain text."""

    def row(tag: str, cells: Sequence[object]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(show(cell))}</{tag}>" for cell in cells) + "</tr>"

    head = f"<thead>{row('th', heading)}</thead>" if heading else ""
    return f"<table>{head}<tbody>{''.join(row('td', cells) for cells in rows)}</tbody></table>"
