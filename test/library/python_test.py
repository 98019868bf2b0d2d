"""The kgenblas package against NumPy. Small integers make the products exact."""

import subprocess
import sys
import unittest
from collections.abc import Callable
from functools import partial
from typing import Any

import kgenblas
import numpy as np
import pyopencl as cl
from numpy.testing import assert_allclose, assert_array_equal
from pyopencl.array import Array, to_device

context = cl.Context(next(each for each in cl.get_platforms() if each.get_devices()).get_devices()[:1])
queue = cl.CommandQueue(context)
random = np.random.default_rng(1)


def pair(*shape: int, dtype: Any = np.float32, order: Any = "C") -> tuple[Any, Array]:
    parts = random.integers(-3, 4, (2, *shape))
    host = np.array(parts[0] + 1j * parts[1] if np.dtype(dtype).kind == "c" else parts[0], dtype, order=order)
    return host, to_device(queue, host)


def on_host(array: Any) -> Any:
    return array.get() if isinstance(array, Array) else array


class Package(unittest.TestCase):
    def test_gemm_reads_order_strides_and_offsets(self) -> None:
        for first, second, third in map(tuple, ("CCC", "FCC", "CFF")):
            (a, on_a), (b, on_b), (c, on_c) = pair(9, 8, order=first), pair(7, 9, order=second), pair(6, 7, order=third)
            kgenblas.gemm(2, on_a[1:6, 2:], on_b[1:, 3:7], -1, on_c[1:, 2:6])
            c[1:, 2:6] = 2 * a[1:6, 2:] @ b[1:, 3:7] - c[1:, 2:6]
            assert_array_equal(on_c.get(), c)

    def test_every_precision(self) -> None:
        for dtype in (np.float16, np.float64, np.complex64, np.complex128):
            (a, on_a), (c, on_c) = pair(4, 4, dtype=dtype), pair(4, 4, dtype=dtype)
            alpha = 2 + 1j if np.dtype(dtype).kind == "c" else 2
            assert_array_equal(kgenblas.gemm(alpha, on_a, on_a, 3, on_c).get(), alpha * a @ a + 3 * c)

    def test_matmul_takes_batches_vectors_and_empty_sides(self) -> None:
        for left, right in (
            ((2, 3, 4, 5), (2, 3, 5, 6)), ((4, 5), (3, 5, 6)), ((3, 4, 5), (1, 5, 6)), ((4, 5), (5,)), ((5,), (5, 6)),
            ((5,), (5,)), ((4, 1), (1, 6)), ((4, 0), (0, 6)), ((0, 5), (5, 6)), ((1, 3, 4, 5), (3, 5, 6)),
            ((2, 3, 4, 5), (3, 5, 6)), ((2, 1, 4, 5), (3, 5, 6)),
        ):  # fmt: skip
            (a, on_a), (b, on_b) = pair(*left), pair(*right)
            product = kgenblas.matmul(on_a, on_b)
            self.assertEqual(product.shape, (a @ b).shape)
            assert_array_equal(product.get(), a @ b)

    def test_triangles(self) -> None:
        (a, _), (b, on_b), (c, on_c) = pair(5, 5), pair(5, 3), pair(5, 5)
        on_a = to_device(queue, a)
        kgenblas.syrk(2, on_b, 1, on_c.T, lower=True)
        assert_array_equal(on_c.get(), c + np.triu(2 * b @ b.T))
        x = kgenblas.trsm(2, on_a.T, on_b, lower=True, unit=True).get()
        assert_array_equal((np.tril(a.T, -1) + np.eye(5)) @ x, 2 * b)

    def test_vectors_may_step_backwards(self) -> None:
        (x, on_x), (y, on_y) = pair(12, dtype=np.complex64), pair(6, dtype=np.complex64)
        assert_array_equal(kgenblas.dot(on_x[10::-2], on_y).get(), x[10::-2] @ y)
        assert_allclose(kgenblas.nrm2(on_x[10::-2]).get(), np.linalg.norm(x[10::-2]), rtol=1e-6)
        assert_array_equal(kgenblas.axpy(1j, on_x[10::-2], on_y).get(), 1j * x[10::-2] + y)

    def test_it_waits_for_the_events_of_its_arrays(self) -> None:
        a, on_a = pair(4, 4)
        gate = cl.UserEvent(context)
        on_a.add_event(gate)
        product = kgenblas.matmul(on_a, on_a)
        for _ in range(20):
            kgenblas.gemm(1, on_a, on_a, 1, product)
        self.assertGreater(product.events[0].command_execution_status, cl.command_execution_status.RUNNING)
        gate.set_status(cl.command_execution_status.COMPLETE)
        assert_array_equal(product.get(), 21 * a @ a)

    def test_it_does_not_wait_for_an_upload_to_its_output(self) -> None:
        (x, on_x), (y, on_y) = pair(8), pair(8)
        gate = cl.UserEvent(context)
        cl.enqueue_barrier(queue, wait_for=[gate])
        on_y.set(2 * y, async_=True)
        kgenblas.axpy(1, on_x, on_y)
        gate.set_status(cl.command_execution_status.COMPLETE)
        assert_array_equal(on_y.get(), x + 2 * y)

    def test_an_output_that_overlaps_an_input_is_refused(self) -> None:
        (a, on_a), (x, on_x), (batch, on_batch) = pair(6, 6), pair(6), pair(2, 2, 3, 3)
        with self.assertRaisesRegex(kgenblas.Error, "overlaps"):
            kgenblas.matmul(on_a, on_x, out=on_x)
        with self.assertRaisesRegex(kgenblas.Error, "overlaps"):
            kgenblas.matmul(on_batch[0], on_a[:3, :3], out=on_batch[::-1])
        assert_array_equal(on_x.get(), x)
        assert_array_equal(on_batch.get(), batch)
        kgenblas.gemm(-1, on_a[2:, :2], on_a[:2, 2:], 1, on_a[2:, 2:])
        assert_array_equal(on_a.get()[2:, 2:], a[2:, 2:] - a[2:, :2] @ a[:2, 2:])

    def test_errors_name_the_argument(self) -> None:
        _, a = pair(4, 4)
        with self.assertRaisesRegex(TypeError, "B must hold float32"):
            kgenblas.matmul(a, pair(4, 4, dtype=np.float64)[1])
        with self.assertRaisesRegex(TypeError, "does not take arrays of int32"):
            kgenblas.matmul(*[pair(4, 4, dtype=np.int32)[1]] * 2)
        with self.assertRaisesRegex(ValueError, "do not multiply"):
            kgenblas.matmul(a, a[1:])
        with self.assertRaisesRegex(ValueError, "A must be contiguous"):
            kgenblas.matmul(a[::2, ::2], a[:2])
        with self.assertRaisesRegex(TypeError, "alpha must be real"):
            kgenblas.gemm(np.complex64(1j), a, a, 0, a.copy())
        with self.assertRaisesRegex(TypeError, "numbers on the host"):
            kgenblas.axpy(kgenblas.dot(a[0], a[0]), a[0], a[1])
        with self.assertRaisesRegex(TypeError, "all be PyOpenCL's or all be NumPy's"):
            kgenblas.matmul(a.get(), a)
        with self.assertRaisesRegex(ValueError, "overlaps"):
            kgenblas.matmul(a, a, out=a)
        with self.assertRaisesRegex(ValueError, "A is a batch of .2., which does not broadcast"):
            kgenblas.gemm(1, pair(2, 4, 4)[1], a, 0, pair(3, 4, 4)[1])
        with self.assertRaisesRegex(kgenblas.Error, "another context"):
            kgenblas.matmul(a, to_device(cl.CommandQueue(cl.Context(context.devices)), a.get()))

    def test_mistakes_in_any_routine_change_nothing(self) -> None:
        (a, on_a), (x, on_x), (_, on_f), (_, on_z) = pair(4, 4), pair(4), pair(4, 4, order="F"), pair(4, 4, dtype="F")
        mistakes: list[tuple[type[Exception], str, Callable[[], Any]]] = [
            (ValueError, r"Y must have the shape .3., not .4.", lambda: kgenblas.gemv(1, on_a[1:], on_a[0], 0, on_x)),
            (ValueError, "A must have 2 axes", lambda: kgenblas.ger(1, on_x, on_x, on_x)),
            (ValueError, r"A must have the shape .10.", lambda: kgenblas.tpmv(on_a[0], on_x, lower=True)),
            (ValueError, "stored by columns", lambda: kgenblas.tbmv(on_a[:2], on_x, lower=True)),
            (ValueError, "same order as C", lambda: kgenblas.symm(1, on_f, on_f, 0, on_a, lower=True)),
            (ValueError, "all in the same order", lambda: kgenblas.copy(on_f, on_a)),
            (ValueError, "must step forwards", lambda: kgenblas.iamax(on_x[::-1])),
            (ValueError, "cannot be searched", lambda: kgenblas.iamax(on_x[:0])),
            (ValueError, "must have 5 elements", lambda: kgenblas.rotm(on_a[0], on_a[1], on_x)),
            (ValueError, "a transpose must be", lambda: kgenblas.trmv(on_a, on_x, lower=True, trans="X")),
            (ValueError, "must be 1 or more", lambda: kgenblas.im2col(on_a.reshape(1, 4, 4), 2, stride=0)),
            (ValueError, "the images must have 4 axes", lambda: kgenblas.convgemm(on_a, on_a)),
            (ValueError, "herk must conjugate", lambda: kgenblas.herk(1, on_z, 0, on_z, lower=True, trans="T")),
            (ValueError, "read-only", lambda: kgenblas.scal(2, np.broadcast_to(x, (2, 4)))),
            (ValueError, "two outputs overlap", lambda: kgenblas.swap(x[1:], x[:-1])),
            (TypeError, "symv does not take", lambda: kgenblas.symv(1, on_z, on_z[0], 0, on_z[1], lower=True)),
            (TypeError, "the result must hold uint32", lambda: kgenblas.imin(on_a, on_x[:1])),
            (TypeError, "not list", lambda: kgenblas.nrm2([1.0])),
        ]
        for kind, text, mistake in mistakes:
            self.assertRaisesRegex(kind, text, mistake)
        assert_array_equal(on_a.get(), a)
        assert_array_equal(on_x.get(), x)

    def test_level_1_takes_any_contiguous_array(self) -> None:
        for order in "CF":
            (x, on_x), (y, on_y) = pair(2, 3, 4, order=order), pair(2, 3, 4, order=order)
            assert_array_equal(kgenblas.dot(on_x, on_y).get(), np.sum(x * y))
            assert_array_equal(kgenblas.axpy(2, on_x, on_y).get(), 2 * x + y)
        x, on_x = pair(7)
        assert_array_equal(kgenblas.sum(kgenblas.scal(2, on_x[::-1])).get(), 2 * x.sum())

    def test_axpy_takes_rows_that_lie_apart_and_broadcasts(self) -> None:
        (x, on_x), (y, on_y) = pair(3, 4, order="F"), pair(3, 6)
        kgenblas.axpy(2, on_x, on_y[:, 1:5])
        kgenblas.axpy(1, on_x[0], on_y[::-1, :4])
        y[:, 1:5] += 2 * x
        y[:, :4] += x[0]
        assert_array_equal(on_y.get(), y)

    def test_empty_arrays(self) -> None:
        for place in (partial(to_device, queue), np.copy):
            (y, _), (c, _) = pair(3), pair(3, 3, order="F")
            none, thin = place(np.empty(0, np.float32)), place(np.empty((3, 0), np.float32))
            self.assertIs(kgenblas.axpy(1, none, none), none)
            self.assertIs(kgenblas.trsm(1, place(c), thin, lower=True), thin)
            self.assertEqual(on_host(kgenblas.dot(none, none, place(np.ones(1, np.float32)))), 0)
            assert_array_equal(on_host(kgenblas.gemv(1, thin, none, 2, place(y))), 2 * y)
            assert_array_equal(on_host(kgenblas.matmul(thin, none, place(y * np.nan))), 0 * y)
            assert_array_equal(on_host(kgenblas.syrk(1, thin, 2, place(c), lower=True)), c + np.tril(c))

    def test_numpy_arrays_may_have_any_strides_and_overlap(self) -> None:
        (a, _), (b, _), (x, _) = pair(6, 6), pair(3, 3, order="F"), pair(6)
        expected = a.copy()
        expected[::2, ::-2] = a[:3, :3] @ b
        kgenblas.matmul(a[:3, :3], b, out=a[::2, ::-2])
        assert_array_equal(a, expected)
        assert_array_equal(kgenblas.matmul(np.stack([b, 2 * b]), b), np.stack([b, 2 * b]) @ b)
        assert_array_equal(kgenblas.gemm(0, b * np.nan, b, 2, b.copy()), 2 * b)
        expected = x + np.insert(x[:-1], 0, 0)
        kgenblas.axpy(1, x[:-1], x[1:])
        assert_array_equal(x, expected)
        self.assertIsInstance(kgenblas.dot(x[::2], x[1::2]), np.float32)
        self.assertEqual(kgenblas.iamax(x[::-1]), np.argmax(abs(x[::-1])))

    def test_linear_takes_either_kind_of_array(self) -> None:
        (x, on_x), (w, on_w), (bias, on_bias), (y, on_y) = (
            pair(2, 70),
            pair(9, 64, dtype=np.float16),
            pair(9),
            pair(2, 9),
        )
        expected = np.maximum(x[:, 3:67] @ w.T.astype(np.float32) + bias, 0) + y
        assert_array_equal(kgenblas.linear(x[None, :, 3:67], w, bias, "relu", residual=y[None])[0], expected)
        kgenblas.linear(on_x[:, 3:67], kgenblas.Weights(on_w).pack(2), on_bias, "relu", residual=on_y, out=on_y)
        assert_array_equal(on_y.get(), expected)
        self.assertEqual(kgenblas.linear(x[:0, :64], w).shape, (0, 9))
        self.assertRaisesRegex(ValueError, "64 elements", kgenblas.linear, on_x, on_w)
        self.assertRaisesRegex(ValueError, "tanh", kgenblas.linear, x[:, :64], w, None, "tanh")
        self.assertRaisesRegex(ValueError, "need scales", kgenblas.linear, x[:, :64], w.astype(np.int8))
        self.assertRaisesRegex(TypeError, "float64", kgenblas.linear, x[:, :64].astype(np.float64), w)

    def test_linear_decodes_gguf_blocks(self) -> None:
        x = pair(64)[0]
        integers = random.integers(0, 16, (5, 2, 2, 16), np.uint8)
        scales = pair(5, 2, 1, dtype=np.float16)[0]
        blocks = np.concatenate([scales.view(np.uint8), integers[:, :, 0] | integers[:, :, 1] << 4], axis=2)
        decoded = ((integers.reshape(5, 2, 32) - np.float32(8)) * scales).reshape(5, 64)
        assert_array_equal(kgenblas.linear(x, kgenblas.Weights(blocks.reshape(5, 36), blocks="q4_0")), decoded @ x)

    def test_the_package_holds_the_command(self) -> None:
        command = [sys.executable, "-B", "-c", "from kgenblas._command import main; main()", "devices"]
        self.assertIn(context.devices[0].name, subprocess.check_output(command, text=True))


unittest.main()
