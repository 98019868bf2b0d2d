"""The two libraries, and the structures of clBLAS-arrays.h as bytes."""

import ctypes
from collections.abc import Callable
from pathlib import Path
from struct import Struct
from typing import Any

import numpy as np

PREFIX = Path(__file__).parent

WRONG_TYPE, WRONG_SHAPE, WRONG_LAYOUT, WRONG_VALUE = -1024, -1017, -1016, -30


class Error(RuntimeError):
    """A call that the library refused, or that failed. `status` is the C API's."""

    status: int


class WrongTypeError(Error, TypeError):
    pass


class WrongValueError(Error, ValueError):
    pass


def failure(status: int, reason: bytes) -> Error:
    is_value = status in (WRONG_SHAPE, WRONG_LAYOUT, WRONG_VALUE)
    kind = WrongTypeError if status == WRONG_TYPE else WrongValueError if is_value else Error
    error = kind(reason.decode(errors="replace"))
    error.status = status
    return error


def load(name: str) -> ctypes.CDLL:
    return ctypes.CDLL(str(PREFIX / "lib" / name))


class _TypeCodes(dict[np.dtype[Any], int]):
    """clblasArrayType. Types are found by name, since NumPy's bfloat16 comes from another package."""

    NAMES = ("float16", "bfloat16", "float32", "float64", "complex64", "complex128", "uint32")

    def __missing__(self, dtype: np.dtype[Any]) -> int:
        if str(dtype) not in self.NAMES:
            raise TypeError(f"kgenblas does not take arrays of {dtype}")
        return self.setdefault(dtype, self.NAMES.index(str(dtype)))


TYPE_CODES = _TypeCodes()

_MOST_AXES = 16


class _ArrayPackers(dict[int, Callable[..., bytes]]):
    """For each number of axes, what makes a clblasArray of its buffer, offset, type, axes, shape and strides."""

    def __missing__(self, axes: int) -> Callable[..., bytes]:
        if axes > _MOST_AXES:
            raise ValueError(f"an array must have at most {_MOST_AXES} axes")
        unused = 8 * (_MOST_AXES - axes)
        return self.setdefault(axes, Struct(f"QQiI{axes}Q{unused}x{axes}q{unused}x16x").pack)


ARRAY_PACKERS = _ArrayPackers()

# clblasOptions: the scalars and flags, and then what only bands and images need.
_pack_flags = Struct("4d5i").pack
_RARE = Struct("=i8Q")
_NONE_RARE = bytes(_RARE.size)
_NUMBERS = (int, float, complex, np.generic)
_TRANSPOSES = {"N": 0, "T": 1, "C": 2}


def rare(mode: int = 0, below: int = 0, above: int = 0, *window: int) -> bytes:
    """`window` is the padding, stride and dilation, each down and then across."""
    sizes = (below, above, *(window or (0,) * 6))
    if not 0 <= min(sizes) <= max(sizes) < 2**63:
        raise ValueError("a bandwidth, padding, stride or dilation is negative or too large")
    return _RARE.pack(mode, *sizes)


def _number(value: Any) -> Any:
    if isinstance(value, np.ndarray) and value.size == 1:
        return value.item()
    if isinstance(value, _NUMBERS):
        return value
    raise TypeError(f"scalars must be numbers on the host, not {type(value).__name__}")


def options(
    alpha: Any = 0,
    beta: Any = 0,
    lower: bool = False,
    trans_a: str = "N",
    unit: bool = False,
    left: bool = True,
    trans_b: str = "N",
    rest: bytes = _NONE_RARE,
) -> bytes:
    if not (isinstance(alpha, _NUMBERS) and isinstance(beta, _NUMBERS)):
        alpha, beta = _number(alpha), _number(beta)
    try:
        first, second = _TRANSPOSES[trans_a], _TRANSPOSES[trans_b]
    except KeyError as unknown:
        raise ValueError(f'a transpose must be "N", "T" or "C", not {unknown}') from None
    triangle = 1 if lower else 0
    return _pack_flags(alpha.real, alpha.imag, beta.real, beta.imag, triangle, not unit, not left, first, second) + rest


NO_OPTIONS = options()
