"""The C functions, and PyOpenCL arrays as their arguments."""

import ctypes
from array import array as array_of
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from pyopencl import Event, NannyEvent
from pyopencl.array import Array

_library = ctypes.CDLL(str(Path(__file__).with_name("libclBLAS.so.2.12.0")))
_library.clblasGetErrorText.restype = ctypes.c_char_p

ROW_MAJOR, COLUMN_MAJOR = 0, 1


class Error(RuntimeError):
    """A call that the library refused, or that failed. `status` is the C API's."""

    status: int


def _complex_of(part: Any) -> Any:
    class Complex(ctypes.Structure):
        _fields_ = (("real", part), ("imag", part))

        @classmethod
        def from_param(cls, value: Any) -> Any:
            return cls(value.real, value.imag)

    return Complex


_PRECISIONS = {
    np.dtype(np.float16): ("H", ctypes.c_float),
    np.dtype(np.float32): ("S", ctypes.c_float),
    np.dtype(np.float64): ("D", ctypes.c_double),
    np.dtype(np.complex64): ("C", _complex_of(ctypes.c_float)),
    np.dtype(np.complex128): ("Z", _complex_of(ctypes.c_double)),
}
_NUMBERS = (int, float, complex, np.generic, np.ndarray)
_IRREGULAR = {"Cdot": "Cdotu", "Zdot": "Zdotu", "Cnrm2": "Scnrm2", "Znrm2": "Dznrm2"}
# e: an enum or an increment. n: a size or a buffer. s: a scalar.
_PARAMETERS = {
    "gemmStridedBatched": "eee nnn s nnnn nnnn s nnnn n",
    "gemmBatched": "eee nnn s nnn nnn s nnn n",
    "gemv": "ee nn s nnn nne s nne",
    "trsm": "eeeee nn s nnn nnn",
    "syrk": "eee nn s nnn s nnn",
    "axpy": "n s nne nne",
    "dot": "n nn nne nne n",
    "nrm2": "n nn nne n",
}


@cache
def _function(routine: str, dtype: np.dtype[Any]) -> Callable[..., int]:
    prefix, scalar = _PRECISIONS.get(dtype, ("?", None))
    function: Any = getattr(_library, "clblas" + _IRREGULAR.get(prefix + routine, prefix + routine), None)
    if function is None:
        raise TypeError(f"{routine[:4]} does not take arrays of {dtype}")
    # c_void_p is as wide as size_t, and ctypes converts to it fastest.
    kinds = {"e": ctypes.c_int, "n": ctypes.c_void_p, "s": scalar}
    function.argtypes = [kinds[letter] for letter in _PARAMETERS[routine].replace(" ", "") + "enenn"]
    return function  # type: ignore[no-any-return]


def require_scalars(dtype: np.dtype[Any], alpha: object, beta: object = 0) -> None:
    """NumPy's complex numbers would lose their imaginary part with no more than a warning."""
    for value in (alpha, beta):
        if not isinstance(value, _NUMBERS):
            raise TypeError(f"alpha and beta must be numbers on the host, not {type(value).__name__}")
        if dtype.kind != "c" and (value.imag or type(value) is complex):
            raise TypeError(f"alpha and beta must be real for arrays of {dtype}")


def call(routine: str, inputs: Sequence[Array], output: Array, *arguments: Any) -> Array:
    """Enqueues a routine after the arrays' events, on the first queue that they have. Gives the output."""
    queue = output.queue
    events = output.events
    for array in inputs:
        if array.events:
            events = events + array.events
        if queue is None:
            queue = array.queue
    if queue is None:
        raise ValueError("none of the arrays has a queue")
    # The queue, the event to be made, and the wait list.
    handles = array_of("Q", [queue.int_ptr, 0] + [event.int_ptr for event in events])
    first = handles.buffer_info()[0]
    status = _function(routine, inputs[0].dtype)(*arguments, 1, first, len(events), first + 16, first + 8)
    if status != 0:
        error = Error(_library.clblasGetErrorText().decode(errors="replace"))
        error.status = status
        raise error
    # It follows the output's other events. Array.add_event may block, and so does dropping an unfinished transfer's.
    transfers = [event for event in output.events if type(event) is NannyEvent and event.command_execution_status > 0]
    output.events[:] = (*transfers, Event.from_int_ptr(handles[1], retain=False))
    return output


def matrix(name: str, array: Array, dtype: np.dtype[Any]) -> tuple[int, int, int, int]:
    """The order, buffer, offset and leading dimension of the last two axes."""
    size = array.dtype.itemsize
    rows, cols = array.shape[-2:]
    down, across = array.strides[-2:]
    buffer, offset = place(name, array, dtype)
    if (across == size or cols <= 1) and (rows <= 1 or (down >= cols * size and down % size == 0)):
        return ROW_MAJOR, buffer, offset, down // size if rows > 1 else cols
    if (down == size or rows <= 1) and across >= rows * size and across % size == 0:
        return COLUMN_MAJOR, buffer, offset, across // size
    raise ValueError(f"{name} must be contiguous along one axis, and step forwards along the other")


def vector(name: str, array: Array, dtype: np.dtype[Any], length: int) -> tuple[int, int, int]:
    """The buffer, the offset of the lowest address, and the increment."""
    if array.shape != (length,):
        raise ValueError(f"{name} must have the shape ({length},), not {array.shape}")
    buffer, offset = place(name, array, dtype)
    step, rest = divmod(array.strides[0], dtype.itemsize) if length > 1 else (1, 0)
    if rest or not -(2**31) < step < 2**31:
        raise ValueError(f"the stride of {name} must be whole elements, and fewer than 2^31")
    return buffer, offset + step * (length - 1) if step < 0 else offset, step


def place(name: str, array: Array, dtype: Any) -> tuple[int, int]:
    """The buffer and the offset."""
    if not isinstance(array, Array):
        raise TypeError(f"{name} must be a PyOpenCL array, not {type(array).__name__}; see pyopencl.array.to_device")
    if array.dtype != dtype:
        raise TypeError(f"{name} must hold {dtype}, not {array.dtype}")
    data = array.base_data
    offset, rest = divmod(array.offset, dtype.itemsize)
    if rest:
        raise ValueError(f"the offset of {name} must be whole elements")
    try:
        return (0 if data is None else data.int_ptr), offset
    except AttributeError:
        raise TypeError(f"{name} must be in a buffer, not in shared virtual memory") from None
