"""Products and solves of a NumPy that has libkgenblas_netlib.so preloaded."""

import os

import numpy as np

random = np.random.default_rng(1)
a, b = random.standard_normal((2, 700, 700))
bound = 700 * np.finfo(float).eps * np.einsum("ik,kj", abs(a), abs(b))
# einsum calls no BLAS.
assert np.all(abs(a @ b - np.einsum("ik,kj", a, b)) <= bound)
assert np.all(abs(a.T[:301] @ b[:, :97] - np.einsum("ki,kj", a[:, :301], b[:, :97])) <= bound.max())
assert np.allclose(a @ a.T, np.einsum("ik,jk", a, a), rtol=0, atol=bound.max())
x = np.linalg.solve(a, b)
assert np.all(abs(np.einsum("ik,kj", a, x) - b) <= 700 * np.finfo(float).eps * np.einsum("ik,kj", abs(a), abs(x)))

if (child := os.fork()) == 0:
    os._exit(0 if np.all(abs(a @ b - np.einsum("ik,kj", a, b)) <= bound) else 1)
assert os.waitpid(child, 0)[1] == 0
