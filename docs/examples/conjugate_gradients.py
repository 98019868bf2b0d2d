"""Solves A x = b for a symmetric positive definite A. Only single numbers come back to the host between steps."""

import kgenblas
import numpy as np
import pyopencl as cl
from pyopencl.array import Array, to_device, zeros_like


def solve(a: Array, b: Array, tolerance: float) -> Array:
    x = zeros_like(b)
    residual, direction, image = b.copy(), b.copy(), zeros_like(b)
    size = first_size = float(kgenblas.dot(residual, residual).get())
    while size > tolerance**2 * first_size:
        kgenblas.gemv(1, a, direction, 0, image)
        step = size / float(kgenblas.dot(direction, image).get())
        kgenblas.axpy(step, direction, x)
        kgenblas.axpy(-step, image, residual)
        size, last_size = float(kgenblas.dot(residual, residual).get()), size
        kgenblas.axpy(1, residual, kgenblas.scal(size / last_size, direction))
    return x


queue = cl.CommandQueue(cl.create_some_context(interactive=False))
random = np.random.default_rng(1)
factor = random.standard_normal((500, 1000), np.float32)
matrix, right_side = factor @ factor.T, random.standard_normal(500, np.float32)
solution = solve(to_device(queue, matrix), to_device(queue, right_side), 1e-5).get()
error = np.linalg.norm(matrix @ solution - right_side) / np.linalg.norm(right_side)
print(f"the relative residual is {error:.1e}")
assert error < 1e-4
