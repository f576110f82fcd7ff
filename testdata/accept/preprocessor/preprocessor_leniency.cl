#pragma once
#pragma OPENCL EXTENSION cl_khr_byte_addressable_store : enable
#pragma OPENCL EXTENSION cl_amd_printf : disable
#pragma acme optimise
#define TILE 8
#define TILE 16
#define M_PI_F 3.14f
#ifdef TILE && SMALL
#warning the tile is small
#endif

kernel void fill(global float *out) { out[TILE] = M_PI_F; }
