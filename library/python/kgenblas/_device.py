"""Routines on PyOpenCL's arrays."""

import ctypes
from collections.abc import Sequence
from functools import lru_cache
from struct import Struct
from typing import Any

import numpy as np
from pyopencl import Event, NannyEvent
from pyopencl.array import Array

from ._native import ARRAY_PACKERS, TYPE_CODES, failure, load

library = load("libclBLAS.so.2")
library.clblasGetErrorText.restype = ctypes.c_char_p
_apply = library.clblasApply
Handle = ctypes.c_void_p * 1
pack_handle = Struct("P").pack
_event_at = Event.from_int_ptr


def refusal(arrays: Sequence[Any]) -> TypeError:
    for array in arrays:
        if not isinstance(array, Array | np.ndarray):
            return TypeError(f"an array must be PyOpenCL's or NumPy's, not {type(array).__name__}")
    if all(isinstance(array, Array) for array in arrays):
        return TypeError("an array must be in a buffer, not in shared virtual memory")
    return TypeError("the arrays must all be PyOpenCL's or all be NumPy's; see pyopencl.array.to_device")


def enqueue(routine: bytes, options: bytes, arrays: Sequence[Array], written: Sequence[int]) -> None:
    """Enqueues a routine after the arrays' events, on the output's queue or else another array's."""
    described = wait_list = b""
    try:
        for array in arrays:
            data, shape = array.base_data, array.shape
            axes = len(shape)
            described += ARRAY_PACKERS[axes](
                0 if data is None else data.int_ptr, array.offset, TYPE_CODES[array.dtype], axes, *shape, *array.strides
            )
            for event in array.events:
                wait_list += pack_handle(event.int_ptr)
    except AttributeError:
        raise refusal(arrays) from None
    queue = arrays[written[0]].queue or any_queue(arrays)
    made = Handle()
    # With no argtypes, ctypes passes bytes and arrays by address and integers as int, and does so fastest.
    status = _apply(
        routine, options, len(arrays), described, ctypes.c_void_p(queue.int_ptr), len(wait_list) >> 3, wait_list, made
    )
    if status != 0:
        raise failure(status, library.clblasGetErrorText())
    done = _event_at(made[0], False)
    for place in written:
        supersede(arrays[place].events, done)


def any_queue(arrays: Sequence[Array]) -> Any:
    for array in arrays:
        if array.queue is not None:
            return array.queue
    raise ValueError("none of the arrays has a queue")


def supersede(events: list[Any], done: Any) -> None:
    """`done` follows an array's events. Array.add_event may block, and so does dropping an unfinished transfer's."""
    kept = [done]
    for event in events:
        if type(event) is NannyEvent and event.command_execution_status > 0:
            kept.insert(-1, event)
    events[:] = kept


@lru_cache(maxsize=1024)
def _strides_and_size(shape: tuple[int, ...], item_bytes: int) -> tuple[tuple[int, ...], int]:
    strides, size, step = [], 1, item_bytes
    for length in reversed(shape):
        strides.append(step)
        size *= length
        step *= max(length, 1)
    return tuple(reversed(strides)), size


def empty(like: Array, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
    """PyOpenCL's checked constructor takes ten times as long as this one, which its own arithmetic uses."""
    strides, size = _strides_and_size(shape, dtype.itemsize)
    return Array(
        None, shape, dtype, "C", like.allocator, None, 0, strides,
        _fast=True, _size=size, _context=like.context, _queue=like.queue,
    )  # fmt: skip


def wrap(queue: Any, shape: tuple[int, ...], dtype: np.dtype[Any], data: Any) -> Array:
    """A contiguous array on a buffer."""
    strides, size = _strides_and_size(shape, dtype.itemsize)
    return Array(
        None, shape, dtype, "C", None, data, 0, strides, _fast=True, _size=size, _context=queue.context, _queue=queue
    )
