// `once` and `FP_CONTRACT` are known, and a vendor's pragma never reaches the driver.
#pragma once
#pragma OPENCL FP_CONTRACT OFF
#pragma acme optimise

kernel void axpy(global float *y, float a, float x) { y[0] += a * x; }
