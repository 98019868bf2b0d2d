"""Level 2: matrices with vectors. Bands and packed triangles are stored by columns, as in LAPACK."""

from ._apply import AnyArray, apply
from ._native import options, rare


def gemv(alpha: complex, a: AnyArray, x: AnyArray, beta: complex, y: AnyArray, *, trans: str = "N") -> AnyArray:
    """y = alpha * a @ x + beta * y."""
    return apply(b"gemv", options(alpha, beta, False, trans), (a, x, y))


def gbmv(
    alpha: complex, a: AnyArray, x: AnyArray, beta: complex, y: AnyArray, *, below: int, above: int, trans: str = "N"
) -> AnyArray:
    """y = alpha * a @ x + beta * y, for a band with so many diagonals below and above the main one."""
    return apply(b"gbmv", options(alpha, beta, False, trans, rest=rare(0, below, above)), (a, x, y))


def symv(alpha: complex, a: AnyArray, x: AnyArray, beta: complex, y: AnyArray, *, lower: bool) -> AnyArray:
    """y = alpha * a @ x + beta * y, for a symmetric a."""
    return apply(b"symv", options(alpha, beta, lower), (a, x, y))


def hemv(alpha: complex, a: AnyArray, x: AnyArray, beta: complex, y: AnyArray, *, lower: bool) -> AnyArray:
    """y = alpha * a @ x + beta * y, for a Hermitian a."""
    return apply(b"hemv", options(alpha, beta, lower), (a, x, y))


def sbmv(alpha: complex, a: AnyArray, x: AnyArray, beta: complex, y: AnyArray, *, lower: bool) -> AnyArray:
    """y = alpha * a @ x + beta * y, for a symmetric band."""
    return apply(b"sbmv", options(alpha, beta, lower), (a, x, y))


def hbmv(alpha: complex, a: AnyArray, x: AnyArray, beta: complex, y: AnyArray, *, lower: bool) -> AnyArray:
    """y = alpha * a @ x + beta * y, for a Hermitian band."""
    return apply(b"hbmv", options(alpha, beta, lower), (a, x, y))


def spmv(alpha: complex, a: AnyArray, x: AnyArray, beta: complex, y: AnyArray, *, lower: bool) -> AnyArray:
    """y = alpha * a @ x + beta * y, for a packed symmetric a."""
    return apply(b"spmv", options(alpha, beta, lower), (a, x, y))


def hpmv(alpha: complex, a: AnyArray, x: AnyArray, beta: complex, y: AnyArray, *, lower: bool) -> AnyArray:
    """y = alpha * a @ x + beta * y, for a packed Hermitian a."""
    return apply(b"hpmv", options(alpha, beta, lower), (a, x, y))


def trmv(a: AnyArray, x: AnyArray, *, lower: bool, unit: bool = False, trans: str = "N") -> AnyArray:
    """x = a @ x, for a triangular a."""
    return apply(b"trmv", options(0, 0, lower, trans, unit), (a, x))


def tbmv(a: AnyArray, x: AnyArray, *, lower: bool, unit: bool = False, trans: str = "N") -> AnyArray:
    """x = a @ x, for a triangular band."""
    return apply(b"tbmv", options(0, 0, lower, trans, unit), (a, x))


def tpmv(a: AnyArray, x: AnyArray, *, lower: bool, unit: bool = False, trans: str = "N") -> AnyArray:
    """x = a @ x, for a packed triangular a."""
    return apply(b"tpmv", options(0, 0, lower, trans, unit), (a, x))


def trsv(a: AnyArray, x: AnyArray, *, lower: bool, unit: bool = False, trans: str = "N") -> AnyArray:
    """Replaces x with the solution of a @ solution = x, for a triangular a."""
    return apply(b"trsv", options(0, 0, lower, trans, unit), (a, x))


def tbsv(a: AnyArray, x: AnyArray, *, lower: bool, unit: bool = False, trans: str = "N") -> AnyArray:
    """Replaces x with the solution of a @ solution = x, for a triangular band."""
    return apply(b"tbsv", options(0, 0, lower, trans, unit), (a, x))


def tpsv(a: AnyArray, x: AnyArray, *, lower: bool, unit: bool = False, trans: str = "N") -> AnyArray:
    """Replaces x with the solution of a @ solution = x, for a packed triangular a."""
    return apply(b"tpsv", options(0, 0, lower, trans, unit), (a, x))


def ger(alpha: complex, x: AnyArray, y: AnyArray, a: AnyArray) -> AnyArray:
    """a += alpha * outer(x, y)."""
    return apply(b"ger", options(alpha), (x, y, a))


def gerc(alpha: complex, x: AnyArray, y: AnyArray, a: AnyArray) -> AnyArray:
    """a += alpha * outer(x, y.conj())."""
    return apply(b"gerc", options(alpha), (x, y, a))


def syr(alpha: float, x: AnyArray, a: AnyArray, *, lower: bool) -> AnyArray:
    """One triangle of a += alpha * outer(x, x)."""
    return apply(b"syr", options(alpha, 0, lower), (x, a))


def her(alpha: float, x: AnyArray, a: AnyArray, *, lower: bool) -> AnyArray:
    """One triangle of a += alpha * outer(x, x.conj())."""
    return apply(b"her", options(alpha, 0, lower), (x, a))


def spr(alpha: float, x: AnyArray, a: AnyArray, *, lower: bool) -> AnyArray:
    """A packed triangle of a += alpha * outer(x, x)."""
    return apply(b"spr", options(alpha, 0, lower), (x, a))


def hpr(alpha: float, x: AnyArray, a: AnyArray, *, lower: bool) -> AnyArray:
    """A packed triangle of a += alpha * outer(x, x.conj())."""
    return apply(b"hpr", options(alpha, 0, lower), (x, a))


def syr2(alpha: complex, x: AnyArray, y: AnyArray, a: AnyArray, *, lower: bool) -> AnyArray:
    """One triangle of a += u + u.T, where u is alpha * outer(x, y)."""
    return apply(b"syr2", options(alpha, 0, lower), (x, y, a))


def her2(alpha: complex, x: AnyArray, y: AnyArray, a: AnyArray, *, lower: bool) -> AnyArray:
    """One triangle of a += u + u.conj().T, where u is alpha * outer(x, y.conj())."""
    return apply(b"her2", options(alpha, 0, lower), (x, y, a))


def spr2(alpha: complex, x: AnyArray, y: AnyArray, a: AnyArray, *, lower: bool) -> AnyArray:
    """A packed triangle of a += u + u.T, where u is alpha * outer(x, y)."""
    return apply(b"spr2", options(alpha, 0, lower), (x, y, a))


def hpr2(alpha: complex, x: AnyArray, y: AnyArray, a: AnyArray, *, lower: bool) -> AnyArray:
    """A packed triangle of a += u + u.conj().T, where u is alpha * outer(x, y.conj())."""
    return apply(b"hpr2", options(alpha, 0, lower), (x, y, a))


geru = ger
