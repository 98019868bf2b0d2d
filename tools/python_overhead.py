#!/usr/bin/env python3
"""Prints the host's time for small calls through kgenblas and pyclblast. `kgen latency` gives the C API's."""

import statistics
import time
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import Any

import kgenblas
import numpy as np
import pyopencl as cl
from pyopencl.array import zeros

queue = cl.CommandQueue(cl.create_some_context(interactive=False))
a, b, c = (zeros(queue, (16, 16), np.float32) for _ in range(3))
x, y, one = (zeros(queue, size, np.float32) for size in (16, 16, 1))


def microseconds(action: Callable[[], Any]) -> float:
    """The queue is held back meanwhile, so that no work competes with the host."""
    action()
    times = []
    for _ in range(200):
        gate = cl.UserEvent(queue.context)
        cl.enqueue_marker(queue, [gate])
        start = time.perf_counter()
        for _ in range(10):
            action()
        times.append((time.perf_counter() - start) * 1e5)
        gate.set_status(cl.command_execution_status.COMPLETE)
        queue.finish()
    return statistics.median(times)


calls = {
    "gemm": partial(kgenblas.gemm, 1, a, b, 0, c),
    "matmul, allocating": partial(kgenblas.matmul, a, b),
    "gemv": partial(kgenblas.gemv, 1, a, x, 0, y),
    "trsm": partial(kgenblas.trsm, 1, a, c, lower=True, unit=True),
    "syrk": partial(kgenblas.syrk, 1, a, 0, c, lower=True),
    "axpy": partial(kgenblas.axpy, 1, x, y),
    "dot": partial(kgenblas.dot, x, y, one),
    "nrm2": partial(kgenblas.nrm2, x, one),
}
for name, action in calls.items():
    print(f"kgenblas {name:20}{microseconds(action):6.1f} us")
if find_spec("pyclblast"):
    import pyclblast

    print(
        f"pyclblast {'gemm':19}{microseconds(lambda: pyclblast.gemm(queue, 16, 16, 16, a, b, c, 16, 16, 16)):6.1f} us"
    )
    print(f"pyclblast {'axpy':19}{microseconds(lambda: pyclblast.axpy(queue, 16, x, y)):6.1f} us")
