"""BLAS for PyOpenCL's arrays and NumPy's.

Each function returns its output. On PyOpenCL's arrays it enqueues its work after their events, and the output carries
the new event. On NumPy's it returns when the output is written.

`lower` says which triangle of an array is used. `trans` is "N", "T" or "C": it takes a matrix as it is, transposed, or
transposed and conjugated. On real arrays, a Hermitian routine is the symmetric one.
"""

from ._beyond_blas import col2im, convgemm, im2col, omatcopy
from ._layer import Weights, linear
from ._level1 import (
    asum,
    axpy,
    copy,
    dot,
    dotc,
    dotu,
    had,
    iamax,
    iamin,
    imax,
    imin,
    nrm2,
    rot,
    rotg,
    rotm,
    rotmg,
    scal,
    sum,
    swap,
)
from ._level2 import (
    gbmv,
    gemv,
    ger,
    gerc,
    geru,
    hbmv,
    hemv,
    her,
    her2,
    hpmv,
    hpr,
    hpr2,
    sbmv,
    spmv,
    spr,
    spr2,
    symv,
    syr,
    syr2,
    tbmv,
    tbsv,
    tpmv,
    tpsv,
    trmv,
    trsv,
)
from ._level3 import gemm, hemm, her2k, herk, matmul, symm, syr2k, syrk, trmm, trsm
from ._native import Error

__all__ = [
    "Error", "Weights", "asum", "axpy", "col2im", "convgemm", "copy", "dot", "dotc", "dotu", "gbmv", "gemm", "gemv",
    "ger", "gerc", "geru", "had", "hbmv", "hemm", "hemv", "her", "her2", "her2k", "herk", "hpmv", "hpr", "hpr2",
    "iamax", "iamin", "im2col", "imax", "imin", "linear", "matmul", "nrm2", "omatcopy", "rot", "rotg", "rotm", "rotmg",
    "sbmv", "scal", "spmv", "spr", "spr2", "sum", "swap", "symm", "symv", "syr", "syr2", "syr2k", "syrk", "tbmv",
    "tbsv", "tpmv", "tpsv", "trmm", "trmv", "trsm", "trsv",
]  # fmt: skip
