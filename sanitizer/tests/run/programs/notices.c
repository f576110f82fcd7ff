/* Does, twice, the thing that its argument names, which cannot be protected. */
#include "common.h"
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

static const char *DOUBLE = "kernel void k(global int *a) { a[get_global_id(0)] *= 2; }";

static void save(const char *path) {
    cl_program program = built(from_source(DOUBLE), NULL);
    size_t size;
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    unsigned char *bytes = malloc(size);
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL));
    FILE *file = fopen(path, "wb");
    if (fwrite(bytes, 1, size, file) != size || fclose(file)) exit(4);
}

static void binary(const char *path) {
    size_t size;
    const unsigned char *bytes = (unsigned char *)contents(path, &size);
    cl_program program = built(NEW(clCreateProgramWithBinary, context, 1, &device, &size, &bytes, NULL), NULL);
    try_kernel("result", NEW(clCreateKernel, program, "k"), 4);
}

static void intermediate(void) {
    /* kernel void k(global uint *a) { *a = 9; } */
    static const cl_uint module[] = {
        0x07230203, 0x00010000, 0, 9, 0,
        0x20011, 4, 0x20011, 6, 0x3000E, 2, 2, 0x4000F, 6, 1, 'k',  /* capabilities, model, entry */
        0x20013, 2, 0x40015, 3, 32, 0, 0x40020, 4, 5, 3, 0x40021, 5, 2, 4, 0x4002B, 3, 6, 9,  /* types, 9 */
        0x50036, 2, 1, 0, 5, 0x30037, 4, 7, 0x200F8, 8, 0x3003E, 7, 6, 0x100FD, 0x10038,  /* the function */
    };
    cl_program program = built(NEW(clCreateProgramWithIL, context, module, sizeof module), NULL);
    try_kernel("result", NEW(clCreateKernel, program, "k"), 1);
}

static cl_api_clGetDeviceInfo describe;

static cl_int without_images(cl_device_id id, cl_device_info name, size_t room, void *value, size_t *length) {
    cl_int status = describe(id, name, room, value, length);
    if (name == CL_DEVICE_IMAGE_SUPPORT && value) *(cl_bool *)value = CL_FALSE;
    return status;
}

/* Makes this process's copy of a driver deny that it has images, before the loader opens it. */
static void weaken(const char *library) {
    void *(*address)(const char *) = dlsym(dlopen(library, RTLD_NOW), "clGetExtensionFunctionAddress");
    OK(((clIcdGetPlatformIDsKHR_fn)address("clIcdGetPlatformIDsKHR"))(1, &platform, NULL));
    cl_api_clGetDeviceInfo *entry = &(*(cl_icd_dispatch **)platform)->clGetDeviceInfo;
    OK(mprotect((void *)((size_t)entry & -getpagesize()), getpagesize(), PROT_READ | PROT_WRITE));
    describe = *entry;
    *entry = without_images;
}

static void shared_memory(void) {
    int *numbers = clSVMAlloc(context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, 16, 0);
    for (int i = 0; i < 4; i++) numbers[i] = i + 1;
    cl_kernel kernel = kernel_of(DOUBLE, NULL);
    OK(clSetKernelArgSVMPointer(kernel, 0, numbers));
    launch(kernel, 4, 0);
    OK(clFinish(queue));
    printf("result: %d %d %d %d\n", numbers[0], numbers[1], numbers[2], numbers[3]);
}

#define EXTENSION(name) ((name##_fn)clGetExtensionFunctionAddressForPlatform(platform, #name))

static void command_buffer(void) {
    cl_kernel kernel = kernel_of(DOUBLE, NULL);
    cl_mem buffer = counting(4);
    size_t four = 4;
    SET(kernel, 0, buffer);
    cl_command_buffer_khr commands = NEW(EXTENSION(clCreateCommandBufferKHR), 1, &queue, NULL);
    OK(EXTENSION(clCommandNDRangeKernelKHR)(commands, NULL, NULL, kernel, 1, NULL, &four, NULL, 0, NULL, NULL, NULL));
    OK(EXTENSION(clFinalizeCommandBufferKHR)(commands));
    OK(EXTENSION(clEnqueueCommandBufferKHR)(0, NULL, commands, 0, NULL, NULL));
    OK(clFinish(queue));
    show("result", buffer, 4);
}

static void far_ids(void) {
    cl_kernel kernel = kernel_of("kernel void k(global int *a) { a[get_local_id(0)] *= 2; }", NULL);
    cl_mem buffer = counting(4);
    size_t offset = 1ul << 31, four = 4;
    SET(kernel, 0, buffer);
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, &offset, &four, &four, 0, NULL, NULL));
    show("result", buffer, 4);
}

int main(int count, char **arguments) {
    const char *mode = arguments[1], *path = arguments[count - 1];
    if (!strcmp(mode, "device")) weaken(path);
    start();
    for (int round = 0; round < 2; round++) {
        if (!strcmp(mode, "save")) save(path);
        if (!strcmp(mode, "binary")) binary(path);
        if (!strcmp(mode, "no-source")) intermediate();
        if (!strcmp(mode, "device")) try_kernel("result", kernel_of(DOUBLE, NULL), 4);
        if (!strcmp(mode, "language")) try_kernel("result", kernel_of(DOUBLE, "-cl-std=CL3.0"), 4);
        if (!strcmp(mode, "source"))
            try_kernel("result", kernel_of("kernel void k(global int *a) { a[get_global_id(0)] *= __builtin_ctz(4); }", NULL), 4);
        if (!strcmp(mode, "shared-memory")) shared_memory();
        if (!strcmp(mode, "command-buffer")) command_buffer();
        if (!strcmp(mode, "launch")) far_ids();
    }
}
