"""Every routine of the package against NumPy, on both kinds of array. Small integers make the results exact.

Each kernel is a compile, so a routine gets one precision and one variant. KGEN_TEST_ALL=1 gives it many.
"""

import os
import unittest
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Any

import kgenblas
import numpy as np
import pyopencl as cl
from numpy.testing import assert_allclose, assert_array_equal
from pyopencl.array import Array, to_device

context = cl.Context(next(each for each in cl.get_platforms() if each.get_devices()).get_devices()[:1])
queue = cl.CommandQueue(context)
random = np.random.default_rng(1)
M, N, K = 5, 3, 7

REAL_ONLY = "symv sbmv spmv syr spr syr2 spr2 rotm rotmg convgemm imax imin".split()
NO_HALVES = "trsm trsv tbsv tpsv rot rotg rotm rotmg".split()
COMPLEX = "hemm herk her2k hemv hbmv hpmv geru gerc her hpr her2 hpr2 dotu dotc".split()

# The arguments, the options, and what the routine gives.
Case = tuple[tuple[Any, ...], dict[str, Any], Any]


@dataclass
class Variant:
    name: str
    dtype: Any
    order: Any = "F"
    other_order: Any = "F"  # For the inputs that may differ from the output.
    lower: bool = True
    left: bool = True
    unit: bool = False
    trans: str = "N"

    def __post_init__(self) -> None:
        self.is_complex = np.dtype(self.dtype).kind == "c"
        self.is_hermitian = self.name[0] == "h"
        self.alpha = 2 + 1j if self.is_complex else 2
        if self.is_complex and self.trans == "C":
            self.other_order = self.order

    def make(self, *shape: int, order: Any = None) -> Any:
        parts = random.integers(-3, 4, (2, *shape))
        return np.array(
            parts[0] + 1j * parts[1] if self.is_complex else parts[0], self.dtype, order=order or self.order
        )

    def taken(self, a: Any) -> Any:
        return a if self.trans == "N" else a.T if self.trans == "T" else a.conj().T

    def factor(self, rows: int, cols: int, order: Any = None) -> Any:
        return self.make(*((rows, cols) if self.trans == "N" else (cols, rows)), order=order or self.other_order)

    def mirror(self, a: Any) -> Any:
        return a.conj().T if self.is_hermitian else a.T

    def triangle(self, a: Any) -> Any:
        return np.tril(a) if self.lower else np.triu(a)

    def square(self, n: int, order: Any = None) -> Any:
        """Its diagonal is real, and divides exactly."""
        a = self.make(n, n, order=order)
        np.fill_diagonal(a, random.choice([-1, 1], n))
        return a

    def meaning(self, a: Any) -> Any:
        """The matrix that one triangle stands for."""
        half = self.triangle(a)
        if self.name[0] != "t":
            return half + self.mirror(half) - np.diag(half.diagonal())
        return self.taken(half - np.diag(half.diagonal() - 1) if self.unit else half)

    def stored(self, a: Any) -> Any:
        if self.name[1] == "b":
            return band(a, *((1, 0) if self.lower else (0, 1)))
        return a.T[self.triangle(np.ones(a.shape, bool)).T] if self.name[1] == "p" else a

    def options(self, *names: str) -> dict[str, Any]:
        return {name: getattr(self, name) for name in names}


def band(a: Any, below: int, above: int) -> Any:
    """Also clears what lies outside the band."""
    a[...] = np.tril(np.triu(a, -below), above)
    rows = np.zeros((below + above + 1, a.shape[1]), a.dtype, "F")
    for i, j in zip(*np.nonzero(a), strict=True):
        rows[above + i - j, j] = a[i, j]
    return rows


def gemm(v: Variant) -> Case:
    a, b, c = v.factor(M, K), v.factor(K, N, v.order), v.make(M, N)
    options = {"trans_a": v.trans, "trans_b": v.trans}
    return (v.alpha, a, b, 3, c), options, v.alpha * v.taken(a) @ v.taken(b) + 3 * c


def structured_product(v: Variant) -> Case:
    a = v.square(M if v.left else N, v.order if v.is_hermitian else v.other_order)
    b, c = v.make(M, N), v.make(M, N)
    result = v.meaning(a) @ b if v.left else b @ v.meaning(a)
    if v.name[0] != "t":
        return (v.alpha, a, b, 3, c), v.options("lower", "left"), v.alpha * result + 3 * c
    given, wanted = (b, result) if v.name == "trmm" else (np.array(result, v.dtype, order=v.order), b)
    return (v.alpha, a, given), v.options("lower", "left", "unit", "trans"), v.alpha * wanted


def rank_k(v: Variant) -> Case:
    if v.trans != "N":
        v.trans = "C" if v.is_hermitian else "T"
    a, b = (v.factor(M, K, v.order if v.is_hermitian else None) for _ in range(2))
    c = v.square(M)
    if "2" in v.name:
        half = v.alpha * v.taken(a) @ v.mirror(v.taken(b))
        arguments, added = (v.alpha, a, b), half + v.mirror(half)
        return (*arguments, 3, c), v.options("lower", "trans"), c + v.triangle(added + 2 * c)
    return (2, a, 3, c), v.options("lower", "trans"), c + v.triangle(2 * v.taken(a) @ v.mirror(v.taken(a)) + 2 * c)


def general_times_vector(v: Variant) -> Case:
    a, x, y = v.factor(M, N), v.make(N), v.make(M)
    given, options = (band(a, 2, 1), {"below": 2, "above": 1}) if v.name == "gbmv" else (a, {})
    return (v.alpha, given, x, 3, y), options | v.options("trans"), v.alpha * v.taken(a) @ x + 3 * y


def structured_times_vector(v: Variant) -> Case:
    a, x, y = v.square(M), v.make(M), v.make(M)
    given = v.stored(a)
    result = v.meaning(a) @ x
    if v.name[0] != "t":
        return (v.alpha, given, x, 3, y), v.options("lower"), v.alpha * result + 3 * y
    before, after = (x, result) if v.name.endswith("mv") else (result.astype(v.dtype), x)
    return (given, before), v.options("lower", "unit", "trans"), after


def rank_update(v: Variant) -> Case:
    if v.name[0] == "g":
        x, y, a = v.make(M), v.make(N), v.make(M, N)
        return (v.alpha, x, y, a), {}, a + v.alpha * np.outer(x, y.conj() if v.name == "gerc" else y)
    x, y, a = v.make(M), v.make(M), v.square(M)
    half = v.alpha * np.outer(x, v.mirror(y))
    added = half + v.mirror(half) if "2" in v.name else 2 * np.outer(x, v.mirror(x))
    factors = (v.alpha, x, y) if "2" in v.name else (2, x)
    return (*factors, v.stored(a)), v.options("lower"), v.stored(a + v.triangle(added))


def vectors(v: Variant) -> Case:
    x, y, z = v.make(K), v.make(K), v.make(K)
    magnitudes = abs(x.real) + abs(x.imag)
    legs = np.array([2, -3, 6], v.dtype)
    cases: dict[str, tuple[tuple[Any, ...], Any]] = {
        "swap": ((x, y), (y, x)),
        "scal": ((v.alpha, x), v.alpha * x),
        "copy": ((x, y), x),
        "axpy": ((v.alpha, x, y), v.alpha * x + y),
        "had": ((v.alpha, x, y, 3, z), v.alpha * x * y + 3 * z),
        "dot": ((x, y), x @ y),
        "dotu": ((x, y), x @ y),
        "dotc": ((x, y), x.conj() @ y),
        "nrm2": ((legs,), 7),
        "asum": ((x,), magnitudes.sum()),
        "sum": ((x,), x.sum()),
        "iamax": ((x,), magnitudes.argmax()),
        "iamin": ((x,), magnitudes.argmin()),
        "imax": ((x,), x.argmax()),
        "imin": ((x,), x.argmin()),
        "rot": ((x, y, 2, 3), (2 * x + 3 * y, 2 * y - 3 * x)),
        "rotm": ((x, y, np.array([-1, 2, 3, 4, 5], v.dtype)), (2 * x + 4 * y, 3 * x + 5 * y)),
        "rotg": ((np.array(4, v.dtype), np.array(3, v.dtype)), (0.8, 0.6)),
        # Its flag of 0 leaves the diagonal, which is the second and the last element, as it was.
        "rotmg": ((*(np.array(each, v.dtype) for each in (2, 1, 4, 2)), np.full(5, 9, v.dtype)), [0, 9, -0.5, 0.25, 9]),
    }
    return cases[v.name][0], {}, cases[v.name][1]


def omatcopy(v: Variant) -> Case:
    a = v.factor(M, N)
    return (v.alpha, a, v.make(M, N)), v.options("trans"), v.alpha * v.taken(a)


def images(v: Variant) -> Case:
    given, kernels = v.make(2, 2, 5, 6, order="C"), v.make(3, 2, 3, 2, order="C")
    options = {"padding": (1, 0), "stride": (2, 1), "dilation": (1, 2), "flip": v.unit}

    def patches_of(image: Any) -> Any:
        padded = np.pad(image, ((0, 0), (1, 1), (0, 0)))
        patches = np.array([[padded[:, y : y + 5 : 2, 2 * x : 2 * x + 4] for x in range(2)] for y in range(3)])
        return np.moveaxis(patches[::-1, ::-1] if v.unit else patches, 2, 0)

    if v.name == "im2col":
        return (given[0], (3, 2)), options, patches_of(given[0])
    if v.name == "convgemm":
        return (given, kernels), options, np.array([np.tensordot(kernels, patches_of(each), 3) for each in given])
    patches, sums = v.make(2, 3, 2, 3, 4, order="C"), np.insert(given[0], 0, 0)
    np.add.at(sums, patches_of(np.arange(1, 61).reshape(2, 5, 6)), patches)
    return (patches, given[0]), options, sums[1:].reshape(2, 5, 6)


FAMILIES: dict[Callable[[Variant], Case], str] = {
    gemm: "gemm",
    structured_product: "symm hemm trmm trsm",
    rank_k: "syrk herk syr2k her2k",
    general_times_vector: "gemv gbmv",
    structured_times_vector: "symv hemv sbmv hbmv spmv hpmv trmv tbmv tpmv trsv tbsv tpsv",
    rank_update: "ger geru gerc syr her spr hpr syr2 her2 spr2 hpr2",
    vectors: "swap scal copy axpy had dot dotu dotc nrm2 asum sum iamax iamin imax imin rot rotm rotg rotmg",
    omatcopy: "omatcopy",
    images: "im2col col2im convgemm",
}
CASES = {name: family for family, names in FAMILIES.items() for name in names.split()}


def variants(name: str) -> list[Variant]:
    usual = np.complex64 if name in COMPLEX else np.float32
    if not os.environ.get("KGEN_TEST_ALL"):
        return [Variant(name, usual)]
    types = [np.float64, *([] if name in NO_HALVES else [np.float16]), *([] if name in REAL_ONLY else [np.complex128])]
    shapes = list(product("CF", "CF", (False, True), (False, True), (False, True), "NTC"))
    widest = np.float32 if name in REAL_ONLY else np.complex64
    return [Variant(name, widest, *shape) for shape in shapes] + [
        Variant(name, dtype, *shapes[random.integers(len(shapes))]) for dtype in types
    ]


class Routines(unittest.TestCase):
    def test_each_has_a_case(self) -> None:
        self.assertEqual(set(CASES), set(kgenblas.__all__) - {"Error", "Weights", "linear", "matmul"})

    def test_each_agrees_with_numpy(self) -> None:
        for variant in (each for name in CASES for each in variants(name)):
            arguments, options, expected = CASES[variant.name](variant)
            for kind, place in (("PyOpenCL", lambda each: to_device(queue, each)), ("NumPy", np.copy)):
                with self.subTest(variant=variant, kind=kind):
                    placed = [place(each) if isinstance(each, np.ndarray) else each for each in arguments]
                    result = getattr(kgenblas, variant.name)(*placed, **options)
                    parts = result if isinstance(result, tuple) else (result,)
                    self.assertEqual(isinstance(parts[0], Array), kind == "PyOpenCL")
                    values = [each.get() if isinstance(each, Array) else each for each in parts]
                    wanted = expected if isinstance(expected, tuple) else (expected,)
                    if variant.name in ("nrm2", "rotg"):
                        assert_allclose(values, wanted, rtol=4 * np.finfo(variant.dtype).eps)
                    else:
                        assert_array_equal(values, wanted)


unittest.main()
