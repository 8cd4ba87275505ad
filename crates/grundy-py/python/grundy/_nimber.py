"""Nimbers."""

import operator
from typing import SupportsIndex

from . import _native
from ._arguments import limits, natural, number


class Nimber:
    """A nimber of any size. `+` is the nim sum and `*` is the nim product, which make a field.

    Integers mix with nimbers, and compare equal to them.

    >>> Nimber(3) + Nimber(5), Nimber(8) * 8, 1 / Nimber(2), Nimber(13).sqrt()
    (Nimber(6), Nimber(13), Nimber(3), Nimber(8))
    """

    __slots__ = ("_size",)

    def __init__(self, size: SupportsIndex = 0) -> None:
        self._size = natural("a nimber", size)

    def __index__(self) -> int:
        return self._size

    def __bool__(self) -> bool:
        return self._size != 0

    def __eq__(self, other: object) -> bool:
        return self._size == operator.index(other) if isinstance(other, Nimber | int) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._size)

    def __repr__(self) -> str:
        return f"Nimber({_native.to_digits(self._size)})"

    def __str__(self) -> str:
        return f"*{_native.to_digits(self._size)}"

    def __reduce__(self) -> tuple[type["Nimber"], tuple[int]]:
        return Nimber, (self._size,)

    def __add__(self, other: SupportsIndex) -> "Nimber":
        return (
            Nimber(self._size ^ Nimber(other)._size) if isinstance(other, SupportsIndex) else NotImplemented
        )

    __radd__ = __sub__ = __rsub__ = __xor__ = __rxor__ = __add__

    def __neg__(self) -> "Nimber":
        return self

    def __mul__(self, other: SupportsIndex) -> "Nimber":
        if not isinstance(other, SupportsIndex):
            return NotImplemented
        return Nimber(_native.calc(f"{self._size:#x} * {Nimber(other)._size:#x}"))

    __rmul__ = __mul__

    def __truediv__(self, other: SupportsIndex) -> "Nimber":
        return self * Nimber(other).inverse() if isinstance(other, SupportsIndex) else NotImplemented

    def __rtruediv__(self, other: SupportsIndex) -> "Nimber":
        return self.inverse() * other

    def __pow__(self, exponent: int) -> "Nimber":
        base = self.inverse() if operator.index(exponent) < 0 else self
        return Nimber(_native.calc(f"{base._size:#x} ** {_native.to_digits(abs(exponent))}"))

    def inverse(self) -> "Nimber":
        """The nimber whose product with this one is 1."""
        if not self:
            raise ZeroDivisionError("the nimber 0 has no inverse")
        return Nimber(_native.calc(f"inv({self._size:#x})"))

    def sqrt(self) -> "Nimber":
        """The one nimber whose square is this one."""
        return Nimber(_native.calc(f"sqrt({self._size:#x})"))


def calc(
    expression: str,
    *,
    time: float | None = None,
    memory: int | None = None,
    threads: int | None = None,
) -> int | str:
    """Nim arithmetic as the command writes it. An ordinal goes in square brackets, and comes back as text.

    >>> calc("8 * 8 + 1"), calc("[w^3] * [w^6]")
    (12, 'w')
    """
    value: int | str = number(_native.calc_value(expression, limits(time, memory, threads)))
    return value
