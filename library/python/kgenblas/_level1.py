"""Level 1: vectors. An array of several axes is one vector, if it is contiguous."""

from typing import Any

import numpy as np

from ._apply import AnyArray, apply, empty
from ._native import NO_OPTIONS, options

_INDEX = np.dtype(np.uint32)
_PARTS: dict[Any, np.dtype[Any]] = {
    np.dtype(np.complex64): np.dtype(np.float32),
    np.dtype(np.complex128): np.dtype(np.float64),
}


def _real(x: Any) -> np.dtype[Any] | None:
    """The type of its parts, if it is complex."""
    return _PARTS.get(getattr(x, "dtype", None))


def _reduce(routine: bytes, out: Any, dtype: np.dtype[Any] | None, *vectors: Any) -> Any:
    if out is not None:
        return apply(routine, NO_OPTIONS, (out, *vectors), (0,))
    result = apply(routine, NO_OPTIONS, (empty(vectors[0], (), dtype), *vectors), (0,))
    return result[()] if isinstance(result, np.ndarray) else result


def swap(x: AnyArray, y: AnyArray) -> tuple[AnyArray, AnyArray]:
    """Exchanges the elements of x and y."""
    return apply(b"swap", NO_OPTIONS, (x, y), (0, 1)), y


def scal(alpha: complex, x: AnyArray) -> AnyArray:
    """x = alpha * x."""
    return apply(b"scal", options(alpha), (x,))


def copy(x: AnyArray, y: AnyArray) -> AnyArray:
    """y = x."""
    return apply(b"copy", NO_OPTIONS, (x, y))


def axpy(alpha: complex, x: AnyArray, y: AnyArray) -> AnyArray:
    """y = alpha * x + y. It also takes rows that lie apart, and broadcasts x to them."""
    return apply(b"axpy", options(alpha), (x, y))


def had(alpha: complex, x: AnyArray, y: AnyArray, beta: complex, z: AnyArray) -> AnyArray:
    """z = alpha * x * y + beta * z, element by element."""
    return apply(b"had", options(alpha, beta), (x, y, z))


def dot(x: AnyArray, y: AnyArray, out: AnyArray | None = None) -> Any:
    """The sum of x * y, with nothing conjugated."""
    return _reduce(b"dot", out, None, x, y)


dotu = dot


def dotc(x: AnyArray, y: AnyArray, out: AnyArray | None = None) -> Any:
    """The sum of x.conj() * y."""
    return _reduce(b"dotc", out, None, x, y)


def nrm2(x: AnyArray, out: AnyArray | None = None) -> Any:
    """The Euclidean norm."""
    return _reduce(b"nrm2", out, _real(x), x)


def asum(x: AnyArray, out: AnyArray | None = None) -> Any:
    """The sum of the magnitudes of all real and imaginary parts."""
    return _reduce(b"asum", out, _real(x), x)


def sum(x: AnyArray, out: AnyArray | None = None) -> Any:
    """The sum of the elements."""
    return _reduce(b"sum", out, None, x)


def iamax(x: AnyArray, out: AnyArray | None = None) -> Any:
    """The first index, from 0, of the greatest magnitude."""
    return _reduce(b"amax", out, _INDEX, x)


def iamin(x: AnyArray, out: AnyArray | None = None) -> Any:
    """The first index, from 0, of the least magnitude."""
    return _reduce(b"amin", out, _INDEX, x)


def imax(x: AnyArray, out: AnyArray | None = None) -> Any:
    """The first index, from 0, of the greatest value."""
    return _reduce(b"max", out, _INDEX, x)


def imin(x: AnyArray, out: AnyArray | None = None) -> Any:
    """The first index, from 0, of the least value."""
    return _reduce(b"min", out, _INDEX, x)


def rot(x: AnyArray, y: AnyArray, c: float, s: float) -> tuple[AnyArray, AnyArray]:
    """x, y = c * x + s * y, c * y - s * x."""
    return apply(b"rot", options(c, s), (x, y), (0, 1)), y


def rotg(a: AnyArray, b: AnyArray, out: tuple[AnyArray, AnyArray] | None = None) -> tuple[AnyArray, AnyArray]:
    """The c and s of the rotation that makes b zero. It overwrites a and b as BLAS does. Each has one element."""
    c, s = (empty(a, (), _real(a)), empty(a, ())) if out is None else out
    apply(b"rotg", NO_OPTIONS, (a, b, c, s), (0, 1, 2, 3))
    return c, s


def rotm(x: AnyArray, y: AnyArray, rotation: AnyArray) -> tuple[AnyArray, AnyArray]:
    """Applies a modified rotation, which has five elements."""
    return apply(b"rotm", NO_OPTIONS, (x, y, rotation), (0, 1)), y


def rotmg(d1: AnyArray, d2: AnyArray, x1: AnyArray, y1: AnyArray, out: AnyArray | None = None) -> AnyArray:
    """The modified rotation that makes y1 zero. It overwrites d1, d2 and x1 as BLAS does. Each has one element."""
    return apply(b"rotmg", NO_OPTIONS, (d1, d2, x1, y1, empty(d1, (5,)) if out is None else out), (4, 0, 1, 2))
