"""Level 3: products of matrices, and solves for them."""

import numpy as np

from ._apply import AnyArray, apply, empty, shape_of
from ._level1 import dot
from ._native import options

_PRODUCT, _TRANSPOSED_PRODUCT = options(1), options(1, trans_a="T")


def gemm(
    alpha: complex, a: AnyArray, b: AnyArray, beta: complex, c: AnyArray, *, trans_a: str = "N", trans_b: str = "N"
) -> AnyArray:
    """c = alpha * a @ b + beta * c. Leading axes are a batch, to which those of a and b are broadcast."""
    return apply(b"gemm", options(alpha, beta, False, trans_a, False, True, trans_b), (a, b, c))


def matmul(a: AnyArray, b: AnyArray, out: AnyArray | None = None) -> AnyArray:
    """a @ b, for matrices, batches of them, and vectors beside a matrix or each other."""
    left, right = shape_of(a), shape_of(b)
    if len(left) > 1 and len(right) > 1 and left[-1] == right[-2]:
        if out is None:
            batch = np.broadcast_shapes(left[:-2], right[:-2]) if len(right) > 2 else left[:-2]
            out = empty(a, batch + (left[-2], right[-1]))
        return apply(b"gemm", _PRODUCT, (a, b, out))
    if not (0 < len(left) < 3 and 0 < len(right) < 3 and left[-1] == right[0]):
        raise ValueError(f"a of {left} and b of {right} do not multiply")
    if len(left) == len(right):
        return dot(a, b, out)  # type: ignore[no-any-return]
    if out is None:
        out = empty(a, left[:-1] + right[1:])
    if len(right) == 1:
        return apply(b"gemv", _PRODUCT, (a, b, out))
    return apply(b"gemv", _TRANSPOSED_PRODUCT, (b, a, out))


def symm(
    alpha: complex, a: AnyArray, b: AnyArray, beta: complex, c: AnyArray, *, lower: bool, left: bool = True
) -> AnyArray:
    """c = alpha * a @ b + beta * c, or else b @ a, for a symmetric a."""
    return apply(b"symm", options(alpha, beta, lower, left=left), (a, b, c))


def hemm(
    alpha: complex, a: AnyArray, b: AnyArray, beta: complex, c: AnyArray, *, lower: bool, left: bool = True
) -> AnyArray:
    """c = alpha * a @ b + beta * c, or else b @ a, for a Hermitian a."""
    return apply(b"hemm", options(alpha, beta, lower, left=left), (a, b, c))


def syrk(alpha: complex, a: AnyArray, beta: complex, c: AnyArray, *, lower: bool, trans: str = "N") -> AnyArray:
    """One triangle of c = alpha * a @ a.T + beta * c."""
    return apply(b"syrk", options(alpha, beta, lower, trans), (a, c))


def herk(alpha: float, a: AnyArray, beta: float, c: AnyArray, *, lower: bool, trans: str = "N") -> AnyArray:
    """One triangle of c = alpha * a @ a.conj().T + beta * c."""
    return apply(b"herk", options(alpha, beta, lower, trans), (a, c))


def syr2k(
    alpha: complex, a: AnyArray, b: AnyArray, beta: complex, c: AnyArray, *, lower: bool, trans: str = "N"
) -> AnyArray:
    """One triangle of c = u + u.T + beta * c, where u is alpha * a @ b.T."""
    return apply(b"syr2k", options(alpha, beta, lower, trans), (a, b, c))


def her2k(
    alpha: complex, a: AnyArray, b: AnyArray, beta: float, c: AnyArray, *, lower: bool, trans: str = "N"
) -> AnyArray:
    """One triangle of c = u + u.conj().T + beta * c, where u is alpha * a @ b.conj().T."""
    return apply(b"her2k", options(alpha, beta, lower, trans), (a, b, c))


def trmm(
    alpha: complex, a: AnyArray, b: AnyArray, *, lower: bool, left: bool = True, unit: bool = False, trans: str = "N"
) -> AnyArray:
    """b = alpha * a @ b, or else b @ a, for a triangular a."""
    return apply(b"trmm", options(alpha, 0, lower, trans, unit, left), (a, b))


def trsm(
    alpha: complex, a: AnyArray, b: AnyArray, *, lower: bool, left: bool = True, unit: bool = False, trans: str = "N"
) -> AnyArray:
    """Replaces b with the x for which a @ x, or else x @ a, is alpha * b. Only one triangle of a is read."""
    return apply(b"trsm", options(alpha, 0, lower, trans, unit, left), (a, b))
