/* The plain OpenCL that both example hosts need. Nothing here is about libclv. */

#ifndef EXAMPLE_DEVICE_H
#define EXAMPLE_DEVICE_H

#define CL_TARGET_OPENCL_VERSION 110
#include <clv/clv.h>

#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) check((call), #call, __LINE__)

static inline void check(cl_int error, const char *what, int line)
{
    if (error != CL_SUCCESS) {
        fprintf(stderr, "line %d: %s is %d\n", line, what, error);
        exit(1);
    }
}

typedef struct {
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
} Device;

static inline Device open_device(void)
{
    Device device;
    cl_platform_id platform;
    cl_int error;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device.id, NULL));
    device.context = clCreateContext(NULL, 1, &device.id, NULL, NULL, &error);
    CHECK(error);
    device.queue = clCreateCommandQueue(device.context, device.id, 0, &error);
    CHECK(error);
    return device;
}

static inline void close_device(Device device)
{
    CHECK(clReleaseCommandQueue(device.queue));
    CHECK(clReleaseContext(device.context));
}

static inline cl_kernel build_kernel(Device device, const char *source, const char *name)
{
    cl_int error;
    cl_kernel kernel;
    cl_program program = clCreateProgramWithSource(device.context, 1, &source, NULL, &error);
    CHECK(error);
    CHECK(clBuildProgram(program, 1, &device.id, "", NULL, NULL));
    kernel = clCreateKernel(program, name, &error);
    CHECK(error);
    CHECK(clReleaseProgram(program));
    return kernel;
}

static inline cl_mem create_buffer(Device device, void *contents, size_t bytes)
{
    cl_int error;
    cl_mem buffer = clCreateBuffer(device.context, CL_MEM_COPY_HOST_PTR, bytes, contents, &error);
    CHECK(error);
    return buffer;
}

static inline void read_buffer(Device device, cl_mem buffer, void *contents, size_t bytes)
{
    CHECK(clEnqueueReadBuffer(device.queue, buffer, CL_TRUE, 0, bytes, contents, 0, NULL, NULL));
}

#endif
