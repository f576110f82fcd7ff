/* An ordinary OpenCL program, whose kernel reads one element too far. See docs/webcl-run.md. */

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>

int main(void) {
    static char source[4096];
    FILE *file = fopen("smooth.cl", "r");
    if (!file || !fread(source, 1, sizeof source - 1, file)) return perror("smooth.cl"), 1;

    cl_platform_id platform;
    cl_device_id device;
    if (clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        return fputs("no OpenCL device\n", stderr), 1;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &(const char *){source}, NULL, NULL);
    if (clBuildProgram(program, 1, &device, "", NULL, NULL)) return fputs("the build failed\n", stderr), 1;

    float values[] = {2, 4, 6, 8};
    int n = 4;
    cl_mem in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
    cl_mem out = clCreateBuffer(context, 0, sizeof values, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "smooth", NULL);
    clSetKernelArg(kernel, 0, sizeof in, &in);
    clSetKernelArg(kernel, 1, sizeof out, &out);
    clSetKernelArg(kernel, 2, sizeof n, &n);
    if (clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){n}, NULL, 0, NULL, NULL) ||
        clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL))
        return fputs("the launch failed\n", stderr), 1;
    printf("%g %g %g %g\n", values[0], values[1], values[2], values[3]);
}
