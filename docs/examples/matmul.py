import kgenblas
import numpy as np
import pyopencl as cl
from pyopencl.array import to_device

a = np.array([[1, 2, 3], [4, 5, 6]], np.float32)
assert kgenblas.matmul(a, a.T).tolist() == [[14, 32], [32, 77]]

queue = cl.CommandQueue(cl.create_some_context(interactive=False))
on_device = to_device(queue, a)
assert kgenblas.matmul(on_device, on_device.T).get().tolist() == [[14, 32], [32, 77]]
