#!/usr/bin/env python3
"""Prints the host's time for every routine through C, C++ and Python, on the first device.

    ninja -C build native_overhead kgenblas_netlib
    PYTHONPATH=build/python tools/python_overhead.py build/bin/native_overhead [SIDE...]

Matrices are SIDE x SIDE, and the vectors of level 1 have as many elements. Each time is the least of many calls.
"""

import math
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import kgenblas
import numpy as np
import pyopencl as cl
from pyopencl.array import to_device

PASSES = 12

device = next(each for each in cl.get_platforms() if each.get_devices()).get_devices()[0]
queue = cl.CommandQueue(cl.Context([device]))


def least_microseconds(function: Callable[..., Any], arguments: tuple[Any, ...], options: dict[str, Any]) -> float:
    """The queue is held back meanwhile, so that no work competes with the host."""
    function(*arguments, **options)
    times = []
    for _ in range(2):
        queue.finish()
        gate = cl.UserEvent(queue.context)
        cl.enqueue_marker(queue, [gate])
        for _ in range(20):
            start = time.perf_counter()
            function(*arguments, **options)
            times.append(time.perf_counter() - start)
        gate.set_status(cl.command_execution_status.COMPLETE)
    return 1e6 * min(times)


def call_of(name: str, n: int) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """The same call as native_overhead makes."""
    is_complex = name.startswith(("he", "hb", "hp")) or name in ("geru", "gerc", "dotu", "dotc")

    def zeros(*shape: int, order: Any = "F", dtype: Any = np.complex64 if is_complex else np.float32) -> Any:
        return to_device(queue, np.zeros(shape, dtype, order))

    a, b, c, x, y, u, v = zeros(n, n), zeros(n, n), zeros(n, n), zeros(n), zeros(n), zeros(n * n), zeros(n * n)
    stored = zeros(3, n) if name[1] == "b" else zeros(n * (n + 1) // 2) if name[1] == "p" else a
    image, patches = zeros(1, n, n, order="C"), zeros(1, 3, 3, n, n, order="C")
    lower, unit, padded = {"lower": True}, {"lower": True, "unit": True}, {"padding": 1}
    calls: dict[str, tuple[tuple[Any, ...], dict[str, Any]]] = {
        "gemm": ((1, a, b, 1, c), {}),
        "matmul": ((a, b), {}),
        "symm hemm syr2k her2k": ((1, a, b, 1, c), lower),
        "syrk herk": ((1, a, 1, c), lower),
        "trmm trsm": ((1, a, b), unit),
        "gemv": ((1, a, x, 1, y), {}),
        "gbmv": ((1, stored, x, 1, y), {"below": 1, "above": 1}),
        "symv hemv sbmv hbmv spmv hpmv": ((1, stored, x, 1, y), lower),
        "trmv tbmv tpmv trsv tbsv tpsv": ((stored, x), unit),
        "ger geru gerc": ((1, x, y, a), {}),
        "syr her spr hpr": ((1, x, stored), lower),
        "syr2 her2 spr2 hpr2": ((1, x, y, stored), lower),
        "swap copy": ((u, v), {}),
        "scal": ((2, u), {}),
        "axpy": ((1, u, v), {}),
        "had": ((1, u, v, 1, zeros(n * n)), {}),
        "dot dotu dotc": ((u, v, zeros(1)), {}),
        "nrm2 asum sum": ((u, zeros(1)), {}),
        "iamax iamin imax imin": ((u, zeros(1, dtype=np.uint32)), {}),
        "rot": ((u, v, 0, 1), {}),
        "rotm": ((u, v, zeros(5)), {}),
        "rotg": ((zeros(1), zeros(1), (zeros(1), zeros(1))), {}),
        "rotmg": ((zeros(1), zeros(1), zeros(1), zeros(1), zeros(5)), {}),
        "omatcopy": ((1, a, b), {}),
        "im2col": ((image, 3, patches), padded),
        "col2im": ((patches, image), padded),
        "convgemm": ((u.reshape(1, 1, n, n), zeros(1, 1, 3, 3, order="C"), v.reshape(1, 1, n, n)), padded),
    }
    return next(call for names, call in calls.items() if name in names.split())


def report(program: str, side: int) -> None:
    print(f"{f'side {side}, in us':18}{'C':>8}{'C++ adds':>10}{'Python adds':>13}")
    # Passes that lie far apart outlast a busy neighbour.
    least: defaultdict[tuple[str, str], float] = defaultdict(lambda: math.inf)
    for _ in range(PASSES):
        lines = [line.split() for line in subprocess.check_output([program, str(side)], text=True).splitlines()]
        for name, c, cpp in lines:
            python = least_microseconds(getattr(kgenblas, name), *call_of(name, side))
            for language, taken in (("C", float(c)), ("C++", float(cpp)), ("Python", python)):
                least[name, language] = min(least[name, language], taken)
    rows = [
        (name, least[name, "C"], least[name, "C++"] - least[name, "C"], least[name, "Python"] - least[name, "C"])
        for name, _, _ in lines
    ]
    columns = list(zip(*rows, strict=True))[1:]
    for name, summary in (("median", statistics.median), ("most", max)):
        rows.append((name, summary(columns[0]), summary(columns[1]), summary(columns[2])))
    for row in rows:
        print("{:18}{:8.1f}{:10.2f}{:13.1f}".format(*row))


if len(sys.argv) < 2:
    sys.exit(__doc__)
for each in sys.argv[2:] or (16, 512):
    report(sys.argv[1], int(each))
