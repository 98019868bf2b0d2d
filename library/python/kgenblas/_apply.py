"""What every routine is made of, for either kind of array."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from pyopencl.array import Array

from . import _device, _host

AnyArray = TypeVar("AnyArray", bound=Array | np.ndarray[Any, Any])


def apply(routine: bytes, options: bytes, arrays: Sequence[AnyArray], written: Sequence[int] = ()) -> AnyArray:
    """Runs a routine on arrays in the order of its C function's buffers. Gives the first of those that it writes,
    which are at these places, or else last."""
    written = written or (len(arrays) - 1,)
    output = arrays[written[0]]
    (_host.compute if isinstance(output, np.ndarray) else _device.enqueue)(routine, options, arrays, written)
    return output


def shape_of(array: Any) -> tuple[int, ...]:
    if not isinstance(array, (Array, np.ndarray)):
        raise _device.refusal((array,))
    return array.shape  # type: ignore[no-any-return]


def empty(like: AnyArray, shape: tuple[int, ...], dtype: np.dtype[Any] | None = None) -> AnyArray:
    """A new array of the same kind, and unless another is given, of the same type."""
    made: AnyArray
    if isinstance(like, Array):
        made = _device.empty(like, shape, like.dtype if dtype is None else dtype)
    elif isinstance(like, np.ndarray):
        made = np.empty(shape, like.dtype if dtype is None else dtype)
    else:
        raise _device.refusal((like,))
    return made
