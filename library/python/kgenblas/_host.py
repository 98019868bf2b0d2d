"""Routines on NumPy's arrays. Level 3 streams them through the devices, and the rest copy them to one and back."""

import ctypes
import os
from collections.abc import Sequence
from functools import cache
from typing import Any, Literal

import numpy as np
import pyopencl as cl
from pyopencl.array import to_device

from ._device import enqueue, refusal
from ._native import ARRAY_PACKERS, TYPE_CODES, WRONG_LAYOUT, failure, load

_NOT_STREAMED = 1
_REASON_BYTES = 4096
_ORDERS: tuple[Literal["K", "C", "F"], ...] = ("K", "C", "F")
_INVALID_OPERATION = -59


@cache
def _library() -> tuple[ctypes.CDLL, int]:
    return load("libkgenblas_netlib.so.0"), os.getpid()


def _call(function: str, *arguments: Any) -> tuple[int, bytes]:
    library, process = _library()
    if process != os.getpid():
        raise failure(_INVALID_OPERATION, b"a forked process cannot use its parent's devices; start it with spawn")
    reason = ctypes.create_string_buffer(_REASON_BYTES)
    return getattr(library, function)(*arguments, reason, ctypes.c_size_t(_REASON_BYTES)), reason.value


@cache
def default_queue() -> cl.CommandQueue:
    device = ctypes.c_void_p()
    status, reason = _call("kgenDefaultDevice", ctypes.byref(device))
    if status != 0:
        raise failure(status, reason)
    return cl.CommandQueue(cl.Context([cl.Device.from_int_ptr(device.value or 0)]))


def _stream(routine: bytes, options: bytes, arrays: Sequence[Any]) -> tuple[int, bytes]:
    described = b"".join(
        ARRAY_PACKERS[each.ndim](each.ctypes.data, 0, TYPE_CODES[each.dtype], each.ndim, *each.shape, *each.strides)
        for each in arrays
    )
    return _call("kgenStream", routine, options, len(arrays), described)


def _visit_device(routine: bytes, options: bytes, arrays: Sequence[Any], written: Sequence[int]) -> None:
    copies = [to_device(default_queue(), each) for each in arrays]
    enqueue(routine, options, copies, written)
    for place in written:
        cl.enqueue_copy(default_queue(), arrays[place], copies[place].base_data, wait_for=copies[place].events)


def _apart(arrays: Sequence[Any], written: Sequence[int]) -> list[Any]:
    """Copies the inputs that overlap an output, as NumPy would."""
    outputs = [arrays[place] for place in written]
    for index, output in enumerate(outputs):
        if not output.flags.writeable:
            raise ValueError("an output is read-only")
        if any(np.shares_memory(output, other) for other in outputs[:index]):
            raise ValueError("two outputs overlap")
    return [
        each.copy("K") if place not in written and any(np.may_share_memory(each, out) for out in outputs) else each
        for place, each in enumerate(arrays)
    ]


def compute(routine: bytes, options: bytes, arrays: Sequence[Any], written: Sequence[int]) -> None:
    """Returns when the outputs are written. Arrays that BLAS cannot step through are copied."""
    if not all(isinstance(each, np.ndarray) for each in arrays):
        raise refusal(arrays)
    given = _apart(arrays, written)
    for order in _ORDERS:
        laid_out = [np.asarray(each, order=order) for each in given]
        status, reason = _stream(routine, options, laid_out)
        if status == _NOT_STREAMED and all(each.flags.forc for each in laid_out):
            _visit_device(routine, options, laid_out, written)
            status = 0
        if status not in (_NOT_STREAMED, WRONG_LAYOUT):
            break
    if status != 0:
        raise failure(status, reason)
    for place in written:
        if not np.may_share_memory(laid_out[place], given[place]):
            given[place][...] = laid_out[place]
