// options: --enable KHR_fp16 --emulate-fp16
// No `half` is left: memory and arguments hold its bits, and each operation is rounded.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void scale(global half *data, half factor) {
    size_t i = get_global_id(0);
    data[i] = factor * data[i] + 0.5h;
}
