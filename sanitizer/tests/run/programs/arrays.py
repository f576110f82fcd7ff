"""PyOpenCL's own kernels, which are right, and then one of ours that reads past its input."""

import numpy
import pyopencl
import pyopencl.array

SOURCE = """kernel void steps(global const float *samples, global float *steps) {
    size_t i = get_global_id(0);
    steps[i] = samples[i + 1] - samples[i];
}"""

context = pyopencl.Context(pyopencl.get_platforms()[0].get_devices())
queue = pyopencl.CommandQueue(context)
samples = pyopencl.array.to_device(queue, numpy.array([1, 4, 9, 16], numpy.float32)) * 2
print(pyopencl.array.sum(samples).get())

steps = pyopencl.array.empty_like(samples)
pyopencl.Program(context, SOURCE).build().steps(queue, (4,), None, samples.data, steps.data)
print(steps.get().tolist())
