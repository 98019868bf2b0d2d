"""BLAS for PyOpenCL arrays.

Each function enqueues its work after the events of its arrays, and returns its output, which carries the new event.
Arrays may be views with any offset, in C or Fortran order. An output that overlaps an input is refused.
"""

from math import prod
from typing import Any

import numpy as np
from pyopencl.array import Array

from ._native import Error, call, matrix, place, require_scalars, vector

__all__ = ["Error", "axpy", "dot", "gemm", "gemv", "matmul", "nrm2", "syrk", "trsm"]


def _like(array: Array, shape: tuple[int, ...], dtype: Any) -> Array:
    return Array(array.context if array.queue is None else array.queue, shape, dtype, allocator=array.allocator)


def _shape(name: str, array: Array) -> tuple[int, int]:
    if len(array.shape) != 2:
        raise ValueError(f"{name} must have two axes, not {len(array.shape)}")
    return array.shape  # type: ignore[no-any-return]


def _batch_stride(array: Array, batch: tuple[int, ...]) -> int | None:
    """The elements from one matrix to the next, if the leading axes step forwards as one would."""
    axes = [(length, step) for length, step in zip(array.shape, array.strides[:-2], strict=False) if length != 1]
    if not axes:
        return 0
    even = all(outer == length * step for (_, outer), (length, step) in zip(axes, axes[1:], strict=False))
    if not even or prod(array.shape[:-2]) != prod(batch) or axes[-1][1] < 0 or axes[-1][1] % array.dtype.itemsize:
        return None
    return int(axes[-1][1] // array.dtype.itemsize)


def _offsets(array: Array, first: int, batch: tuple[int, ...]) -> Any:
    """Where each matrix of the batch starts, in elements."""
    offsets = np.array(first)
    for length, step in zip(array.shape[:-2], array.strides, strict=False):
        if length > 1 and step % array.dtype.itemsize:
            raise ValueError("the strides of a batch must be whole elements")
        offsets = np.add.outer(offsets, np.arange(length) * (step // array.dtype.itemsize))
    return np.ascontiguousarray(np.broadcast_to(offsets, batch), np.uintp)


def gemm(alpha: complex, a: Array, b: Array, beta: complex, c: Array) -> Array:
    """c = alpha * a @ b + beta * c. Leading axes are a batch, to which those of a and b are broadcast."""
    if len(a.shape) < 2 or len(b.shape) < 2 or len(c.shape) < 2:
        raise ValueError("a, b and c must each have two axes or more")
    m, k = a.shape[-2:]
    n = b.shape[-1]
    if b.shape[-2] != k or c.shape[-2:] != (m, n):
        raise ValueError(f"a of {a.shape} and b of {b.shape} do not multiply to c of {c.shape}")
    if c is a or c is b:
        raise ValueError("the output must not be one of the inputs")
    if c.size == 0:
        return c
    stride_a: int | None = 0
    stride_b = stride_c = stride_a
    if len(a.shape) + len(b.shape) + len(c.shape) > 6:
        batch = c.shape[:-2]
        for name, array in (("a", a), ("b", b)):
            own = array.shape[:-2]
            if own != batch and (
                len(own) > len(batch) or any(x not in (1, y) for x, y in zip(own[::-1], batch[::-1], strict=False))
            ):
                raise ValueError(f"{name} of {array.shape} does not broadcast to a batch of {batch}")
        stride_a, stride_b, stride_c = (_batch_stride(array, batch) for array in (a, b, c))
    dtype = a.dtype
    require_scalars(dtype, alpha, beta)
    order, *at_c = matrix("c", c, dtype)
    order_a, *at_a = matrix("a", a, dtype)
    order_b, *at_b = matrix("b", b, dtype)
    if stride_a is None or stride_b is None or stride_c is None:
        lists = [_offsets(array, at[1], c.shape[:-2]) for array, at in ((a, at_a), (b, at_b), (c, at_c))]
        at_a[1], at_b[1], at_c[1] = (each.ctypes.data for each in lists)
        return call(
            "gemmBatched", (a, b), c, order, order_a ^ order, order_b ^ order, m, n, k,
            alpha, *at_a, *at_b, beta, *at_c, c.size // (m * n),
        )  # fmt: skip
    return call(
        "gemmStridedBatched", (a, b), c, order, order_a ^ order, order_b ^ order, m, n, k,
        alpha, *at_a, stride_a, *at_b, stride_b, beta, *at_c, stride_c, c.size // (m * n),
    )  # fmt: skip


def matmul(a: Array, b: Array, out: Array | None = None) -> Array:
    """a @ b, for matrices, batches of them, and vectors beside a matrix or each other."""
    place("a", a, getattr(a, "dtype", None))
    place("b", b, a.dtype)
    axes = len(a.shape), len(b.shape)
    if min(axes) == 0 or (min(axes) == 1 and max(axes) > 2) or a.shape[-1] != b.shape[-2:][0]:
        raise ValueError(f"a of {a.shape} and b of {b.shape} do not multiply")
    if axes == (1, 1):
        return dot(a, b, out)
    batch = np.broadcast_shapes(a.shape[:-2], b.shape[:-2]) if max(axes) > 2 else ()
    if out is None:
        out = _like(a, (*batch, *a.shape[-2:-1], *b.shape[1:][-1:]), a.dtype)
    else:
        place("out", out, a.dtype)
    if min(axes) > 1:
        return gemm(1, a, b, 0, out)
    return gemv(1, a, b, 0, out) if axes[1] == 1 else gemv(1, b.T, a, 0, out)


def gemv(alpha: complex, a: Array, x: Array, beta: complex, y: Array) -> Array:
    """y = alpha * a @ x + beta * y."""
    m, n = _shape("a", a)
    dtype = a.dtype
    require_scalars(dtype, alpha, beta)
    order, *at_a = matrix("a", a, dtype)
    return call(
        "gemv", (a, x), y, order, 0, m, n, alpha, *at_a, *vector("x", x, dtype, n), beta, *vector("y", y, dtype, m)
    )


def trsm(alpha: complex, a: Array, b: Array, *, lower: bool, left: bool = True, unit: bool = False) -> Array:
    """Replaces b with the x for which a @ x, or else x @ a, is alpha * b. Only one triangle of a is read."""
    m, n = _shape("b", b)
    if a.shape != ((m, m) if left else (n, n)):
        raise ValueError(f"a of {a.shape} must be square, and fit b of {b.shape}")
    order, *at_b = matrix("b", b, a.dtype)
    order_a, *at_a = matrix("a", a, a.dtype)
    require_scalars(a.dtype, alpha)
    turned = order_a ^ order
    return call("trsm", (a,), b, order, not left, bool(lower) ^ turned, turned, not unit, m, n, alpha, *at_a, *at_b)


def syrk(alpha: complex, a: Array, beta: complex, c: Array, *, lower: bool) -> Array:
    """One triangle of c = alpha * a @ a.T + beta * c."""
    n, k = _shape("a", a)
    if c.shape != (n, n):
        raise ValueError(f"c must have the shape {(n, n)}, not {c.shape}")
    order, *at_c = matrix("c", c, a.dtype)
    order_a, *at_a = matrix("a", a, a.dtype)
    require_scalars(a.dtype, alpha, beta)
    return call("syrk", (a,), c, order, bool(lower), order_a ^ order, n, k, alpha, *at_a, beta, *at_c)


def axpy(alpha: complex, x: Array, y: Array) -> Array:
    """y = alpha * x + y."""
    n = x.size
    require_scalars(x.dtype, alpha)
    return call("axpy", (x,), y, n, alpha, *vector("x", x, x.dtype, n), *vector("y", y, x.dtype, n))


def _result(x: Array, dtype: Any, out: Array | None) -> Array:
    if out is not None and out.size != 1:
        raise ValueError("out must have one element")
    return _like(x, (), dtype) if out is None else out


def dot(x: Array, y: Array, out: Array | None = None) -> Array:
    """The sum of x * y, with nothing conjugated, as an array of one element."""
    n, dtype = x.size, x.dtype
    vectors = *vector("x", x, dtype, n), *vector("y", y, dtype, n)
    out = _result(x, dtype, out)
    return call("dot", (x, y), out, n, *place("out", out, dtype), *vectors, 0)


def nrm2(x: Array, out: Array | None = None) -> Array:
    """The Euclidean norm, as an array of one element."""
    real = np.dtype(x.dtype.char.lower())
    at_x = vector("x", x, x.dtype, x.size)
    out = _result(x, real, out)
    return call("nrm2", (x,), out, x.size, *place("out", out, real), *at_x, 0)
