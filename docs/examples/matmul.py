import kgenblas
import numpy as np
import pyopencl as cl
from pyopencl.array import to_device

queue = cl.CommandQueue(cl.create_some_context(interactive=False))
a = to_device(queue, np.array([[1, 2, 3], [4, 5, 6]], np.float32))
assert kgenblas.matmul(a, a.T).get().tolist() == [[14, 32], [32, 77]]
