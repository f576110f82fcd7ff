/* What the test programs share. They know nothing of webcl-run. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static cl_platform_id platform;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

#define OK(call) ok(call, __LINE__)
static inline void ok(cl_int status, int line) {
    if (status == CL_SUCCESS) return;
    printf("line %d: status %d\n", line, status);
    exit(3);
}

/* The value of a call whose last argument is its status. */
#define NEW(function, ...) ({ cl_int status_; __auto_type made_ = function(__VA_ARGS__, &status_); OK(status_); made_; })
#define SET(kernel, index, value) OK(clSetKernelArg(kernel, index, sizeof(value), &(value)))

static inline void start(void) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = NEW(clCreateContext, NULL, 1, &device, NULL, NULL);
    queue = NEW(clCreateCommandQueue, context, device, CL_QUEUE_PROFILING_ENABLE);
}

static inline char *contents(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    if (!file) exit(4);
    char *bytes = calloc(1, 1 << 24);
    size_t length = fread(bytes, 1, 1 << 24, file);
    if (size) *size = length;
    fclose(file);
    return bytes;
}

static inline cl_program from_source(const char *source) {
    return NEW(clCreateProgramWithSource, context, 1, &source, NULL);
}

static inline cl_program built(cl_program program, const char *options) {
    cl_int status = clBuildProgram(program, 0, NULL, options, NULL, NULL);
    if (status != CL_SUCCESS) {
        static char log[1 << 16];
        cl_build_status state;
        OK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL));
        OK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_STATUS, sizeof state, &state, NULL));
        printf("build: status %d, state %d, %s\n", status, state, log);
        exit(3);
    }
    return program;
}

static inline cl_kernel kernel_of(const char *source, const char *options) {
    return NEW(clCreateKernel, built(from_source(source), options), "k");
}

/* A buffer of the ints from 1 up. */
static inline cl_mem counting(size_t count) {
    int *numbers = malloc(count * sizeof(int));
    for (size_t i = 0; i < count; i++) numbers[i] = i + 1;
    cl_mem buffer = NEW(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, count * sizeof(int), numbers);
    free(numbers);
    return buffer;
}

static inline void launch(cl_kernel kernel, size_t global, size_t local) {
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, local ? &local : NULL, 0, NULL, NULL));
}

/* A driver lets go of a command's objects a little after it has ended. */
static inline void settle(void) {
    OK(clFinish(queue));
    nanosleep(&(struct timespec){1, 0}, NULL);
}

static inline void show(const char *label, cl_mem buffer, size_t count) {
    int numbers[64];
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, count * sizeof(int), numbers, 0, NULL, NULL));
    printf("%s:", label);
    for (size_t i = 0; i < count; i++) printf(" %d", numbers[i]);
    printf("\n");
}

/* Runs a kernel of one argument over a buffer of four ints, and shows them. */
static inline void try_kernel(const char *label, cl_kernel kernel, size_t global) {
    cl_mem buffer = counting(4);
    SET(kernel, 0, buffer);
    launch(kernel, global, 0);
    show(label, buffer, 4);
}
