"""The linear layer of a neural network."""

import ctypes
import weakref
from struct import Struct
from typing import Any

import numpy as np
import pyopencl as cl
from pyopencl.array import Array, to_device

from . import _device
from ._apply import AnyArray, empty, shape_of
from ._host import default_queue
from ._native import TYPE_CODES, failure

_POINTER, _SIZE = ctypes.c_void_p, ctypes.c_size_t
_QUEUES = (ctypes.c_uint, _POINTER, ctypes.c_uint, _POINTER, _POINTER)
_linear = _device.library.clblasLinear
_linear.argtypes = (_POINTER, _SIZE, *(_POINTER, _SIZE, _SIZE) * 3, *_QUEUES)
_pack_weights = _device.library.clblasPackWeights
_pack_weights.argtypes = (_POINTER, _SIZE, _POINTER, *_QUEUES)
_release = _device.library.clblasReleasePackedWeights
_release.argtypes = (_POINTER,)

_describe = Struct("NNiiiPNPNPNiPNPP").pack  # clblasLayer
_ACTIVATIONS = {None: 0, "relu": 1, "gelu": 2, "silu": 3}
_INT8 = 3
_BLOCKS = {"q8_0": (4, 34), "q4_0": (5, 18)}
_ABSENT = (0, 0, 0)


def _element_type(dtype: np.dtype[Any]) -> int:
    code = TYPE_CODES[dtype]
    if code > 2:
        raise TypeError(f"a linear layer takes float32, float16 or bfloat16, not {dtype}")
    return code


def _rows(name: str, array: Array, width: int) -> tuple[int, int, int]:
    """The buffer, offset and leading dimension of an array as rows of so many elements."""
    shape, item = array.shape, array.dtype.itemsize
    if not shape or shape[-1] != width:
        raise ValueError(f"{name} must have {width} elements along its last axis, but has the shape {shape}")
    step = width
    if not array.flags.c_contiguous:
        step, rest = divmod(array.strides[0], item)
        if len(shape) != 2 or array.strides[1] != item or rest != 0 or step < width:
            raise ValueError(f"{name} must be contiguous, or a matrix whose rows are")
    if array.offset % item != 0:
        raise ValueError(f"{name} must start on a whole element")
    data = array.base_data
    return 0 if data is None else data.int_ptr, array.offset // item, step


def _vector(name: str, array: Array, length: int, dtype: np.dtype[Any]) -> tuple[int, int]:
    if array.shape != (length,) or array.dtype != dtype:
        raise ValueError(f"{name} must be {length} elements of {dtype}, not {array.shape} of {array.dtype}")
    return _rows(name, array, length)[:2]


class Weights:
    """A layer's weights on a device, with a row for each output.

    They are float32, float16 or bfloat16; int8 with a float32 for each row in `scales`; or uint8 that hold GGUF's
    `blocks`, "q8_0" or "q4_0". NumPy's arrays are copied to the device once.
    """

    def __init__(self, values: Any, *, scales: Any = None, blocks: str | None = None) -> None:
        self.values: Array = _resident(values)
        self.scales: Array | None = None if scales is None else _resident(scales, self.values.queue)
        dtype = self.values.dtype
        if len(self.values.shape) != 2 or not self.values.flags.c_contiguous or self.values.size == 0:
            raise ValueError("the weights must be a contiguous matrix in C order, and not empty")
        self.outputs, self.inputs = self.values.shape
        if blocks is not None:
            code, size = _BLOCKS.get(blocks.lower(), (0, 0))
            if size == 0 or dtype != np.uint8 or self.inputs % size != 0:
                raise ValueError('blocks must be "q8_0" or "q4_0", and each row whole blocks of uint8')
            self.inputs = self.inputs // size * 32
        else:
            code = _INT8 if dtype == np.int8 else _element_type(dtype)
        where = (0, 0) if self.scales is None else _vector("scales", self.scales, self.outputs, np.dtype(np.float32))
        self._fields = (code, self.values.base_data.int_ptr, self.values.offset, *where)
        self._arrays = (self.values,) if self.scales is None else (self.values, self.scales)
        self._packed: dict[int, int] = {}

    def pack(self, rows: int, dtype: Any = np.float32) -> "Weights":
        """Packs them for an x of this type and about so many rows, and waits for that. They must not change later."""
        element = _element_type(np.dtype(dtype))
        queue = _device.any_queue(self._arrays)
        for array in self._arrays:
            array.finish()
        packed = _device.Handle()
        layer = _describe(self.inputs, self.outputs, element, element, *self._fields, 0, 0, 0, 0, 0, 0, 0)
        status = _pack_weights(layer, max(rows, 0), packed, 1, _device.pack_handle(queue.int_ptr), 0, None, None)
        if status != 0:
            raise failure(status, _device.library.clblasGetErrorText())
        # Another thread may still be using an earlier copy, so that lasts as long as the weights do.
        weakref.finalize(self, _release, packed[0]).atexit = False
        queue.finish()
        self._packed[element] = packed[0] or 0
        return self

    def _enqueue(self, queue: Any, x: Array, bias: Any, activation: str | None, residual: Any, out: Array) -> None:
        element = _element_type(x.dtype)
        result = _element_type(out.dtype)
        if activation not in _ACTIVATIONS:
            raise ValueError(f'the activation must be "relu", "gelu", "silu" or None, not {activation!r}')
        arrays = [x, out, *self._arrays]
        where, added = (0, 0), _ABSENT
        if bias is not None:
            where = _vector("bias", bias, self.outputs, out.dtype)
            arrays.append(bias)
        if residual is not None:
            if residual.shape != out.shape or residual.dtype != out.dtype:
                raise ValueError(f"the residual must be {out.shape} of {out.dtype}, as the result is")
            added = _rows("the residual", residual, self.outputs)
            arrays.append(residual)
        source, target = _rows("x", x, self.inputs), _rows("out", out, self.outputs)
        if x.shape[:-1] != out.shape[:-1]:
            raise ValueError(f"out must have the shape {(*x.shape[:-1], self.outputs)}, not {out.shape}")
        if x.size == 0:
            return
        wait_list = b""
        for array in arrays:
            for event in array.events:
                wait_list += _device.pack_handle(event.int_ptr)
        packed = self._packed.get(element, 0) if element == result else 0
        layer = _describe(
            self.inputs, self.outputs, element, result, *self._fields, *where, _ACTIVATIONS[activation], 0, 0, 0, packed
        )
        made = _device.Handle()
        status = _linear(
            layer, x.size // self.inputs, *source, *added, *target,
            1, _device.pack_handle(queue.int_ptr), len(wait_list) >> 3, wait_list, made,
        )  # fmt: skip
        if status != 0:
            raise failure(status, _device.library.clblasGetErrorText())
        _device.supersede(out.events, cl.Event.from_int_ptr(made[0], False))


def _resident(array: Any, queue: Any = None) -> Any:
    """PyOpenCL's array as it is, or a copy of NumPy's on the device."""
    if isinstance(array, Array):
        return array
    if not isinstance(array, np.ndarray):
        raise _device.refusal((array,))
    queue = queue or default_queue()
    values = np.asarray(array, order="C")
    if values.size == 0:
        return to_device(queue, values)
    # A buffer that starts with its contents takes no turn in the queue.
    flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
    data = cl.Buffer(queue.context, flags, hostbuf=values.reshape(-1).view(np.uint8))
    return _device.wrap(queue, values.shape, values.dtype, data)


def _run(weights: Weights, x: Any, bias: Any, activation: str | None, residual: Any, out: Any) -> None:
    """NumPy's arrays visit the weights' device."""
    on_device = isinstance(x, Array)
    if not isinstance(out, Array if on_device else np.ndarray):
        raise _device.refusal((x, out))
    queue = _device.any_queue((out, x, weights.values) if on_device else (weights.values,))
    source = _resident(x, queue)
    target = out if isinstance(out, Array) else _device.empty(source, out.shape, out.dtype)
    weights._enqueue(
        queue,
        source,
        None if bias is None else _resident(bias, queue),
        activation,
        None if residual is None else _resident(residual, queue),
        target,
    )
    if isinstance(out, np.ndarray) and out.size != 0:
        values = np.asarray(out, order="C")
        cl.enqueue_copy(queue, values.reshape(-1).view(np.uint8), target.base_data, wait_for=target.events)
        if values is not out:
            out[...] = values


def linear(
    x: AnyArray,
    w: Any,
    bias: Any = None,
    activation: str | None = None,
    *,
    residual: Any = None,
    out: AnyArray | None = None,
) -> AnyArray:
    """activation(x @ w.T + bias) + residual. w is an array or `Weights`. Activations are "relu", "gelu", "silu"."""
    weights = w if isinstance(w, Weights) else Weights(_resident(w, x.queue if isinstance(x, Array) else None))
    result: AnyArray = empty(x, (*shape_of(x)[:-1], weights.outputs)) if out is None else out
    _run(weights, x, bias, activation, residual, result)
    return result
