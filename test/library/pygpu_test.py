"""A program built for clBLAS or CLBlast runs unchanged: pygpu, which loads libclBLAS.so or else libclblast.so.

It falls back in silence, so this also proves which library answered.
Usage: pygpu_test.py PATH_TO_LIBRARY
"""

import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pygpu
from pygpu import blas


def expect(routine: str, call: Callable[[], Any], wanted: Any) -> None:
    """The call must give the result, and our library must log the routine."""
    with tempfile.TemporaryFile("w+") as log:
        stderr = os.dup(2)
        os.dup2(log.fileno(), 2)
        try:
            result = np.asarray(call())
        finally:
            os.dup2(stderr, 2)
            os.close(stderr)
        log.seek(0)
        assert f"kgen: {routine} " in log.read(), f"{routine} did not reach the library"
    np.testing.assert_allclose(result, wanted, rtol=100 * np.finfo(result.dtype).eps)


def check_precision(prefix: str, dtype: type, context: Any) -> None:
    random = np.random.default_rng(1)
    a, b, x, y = (random.random(shape).astype(dtype) for shape in ((70, 50), (50, 30), 50, 70))
    da, db, dx, dy = (pygpu.array(each, context=context) for each in (a, b, x, y))
    expect(prefix + "gemm", lambda: blas.gemm(2, da, db, 0), 2 * a @ b)
    expect(prefix + "gemv", lambda: blas.gemv(1, da, dx, 3, dy), a @ x + 3 * y)
    expect(prefix + "ger", lambda: blas.ger(2, dy, dx, da), a + 2 * np.outer(y, x))
    expect(prefix + "dot", lambda: blas.dot(dx, dx), x @ x)


def main() -> None:
    os.environ["KGEN_LOG"] = "1"
    context = pygpu.init("opencl0:0")
    check_precision("s", np.float32, context)
    check_precision("d", np.float64, context)
    loaded = {line.split()[-1] for line in Path("/proc/self/maps").read_text().splitlines()}
    library = str(Path(sys.argv[1]).resolve())
    assert library in loaded
    assert {path for path in loaded if "libclblast" in path} <= {library}


if __name__ == "__main__":
    main()
