"""What every routine is made of, for either kind of array."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from pyopencl.array import Array

from . import _device, _host

AnyArray = TypeVar("AnyArray", bound=Array | np.ndarray[Any, Any])


def apply(routine: bytes, options: bytes, arrays: Sequence[AnyArray], written: Sequence[int] = (-1,)) -> AnyArray:
    """Runs a routine on arrays in the order of its C function's buffers. Gives the first of those that it writes,
    which are at these places, or else last."""
    output = arrays[written[0]]
    if isinstance(output, Array):
        _device.enqueue(routine, options, arrays, written)
    else:
        _host.compute(routine, options, arrays, [place % len(arrays) for place in written])
    return output


def shape_of(array: Any) -> tuple[int, ...]:
    try:
        return array.shape  # type: ignore[no-any-return]
    except AttributeError:
        raise _device.refusal((array,)) from None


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
