/*
 * From source text to a safe launch, with nothing but the Khronos validator's API and plain OpenCL.
 * It is both C and C++.
 *
 *     cc host.c $(pkg-config --cflags --libs clv) -lOpenCL
 *
 * The kernel strays on purpose. Each buffer has a second half that the kernel is not told of and
 * that stands for somebody else's memory.
 */

#include "device.h"

enum { OWN = 64, ALL = 2 * OWN, SECRET = 777 };

static const char *const SOURCE =
    "kernel void smooth(global int *out, int weight, global const int *in)\n"
    "{\n"
    "    int i = get_global_id(0);\n"
    "    out[i] = in[i - 1] + weight * in[i] + in[i + 1];\n"
    "}\n";

/* Returns the source for the driver, or prints why there is none. */
static char *validated_source(clv_program program)
{
    size_t size;
    char *text;
    cl_int n;
    for (n = 0; n < clvGetProgramLogMessageCount(program); n++) {
        CHECK(clvGetProgramLogMessageText(program, (cl_uint)n, 0, NULL, &size));
        text = (char *)malloc(size);
        CHECK(clvGetProgramLogMessageText(program, (cl_uint)n, size, text, NULL));
        fprintf(stderr, "%s\n", text);
        free(text);
    }
    if (clvGetProgramStatus(program) == CLV_PROGRAM_ILLEGAL)
        exit(1);
    CHECK(clvGetProgramValidatedSource(program, 0, NULL, &size));
    text = (char *)malloc(size);
    CHECK(clvGetProgramValidatedSource(program, size, text, NULL));
    return text;
}

/* Where one of the author's arguments is in the validated kernel: each pointer adds a size. */
static cl_uint index_of(clv_program program, cl_uint kernel, cl_uint arg)
{
    cl_uint index = arg, before;
    for (before = 0; before < arg; before++) {
        if (clvKernelArgIsPointer(program, kernel, before) &&
            !clvKernelArgIsImage(program, kernel, before))
            index++;
    }
    return index;
}

static void set_buffer(cl_kernel kernel, cl_uint index, cl_mem buffer, cl_ulong elements)
{
    CHECK(clSetKernelArg(kernel, index, sizeof buffer, &buffer));
    CHECK(clSetKernelArg(kernel, index + 1, sizeof elements, &elements));
}

int main(void)
{
    const cl_int weight = 2;
    const size_t work_items = ALL; /* Twice too many. */
    cl_int in[ALL], out[ALL], error;
    cl_mem in_buffer, out_buffer;
    cl_kernel kernel;
    char name[256], *source;
    int i, wrong = 0;

    Device device = open_device();
    clv_program program = clvValidate(SOURCE, NULL, NULL, NULL, NULL, &error);
    CHECK(error);
    source = validated_source(program);
    CHECK(clvGetProgramKernelName(program, 0, sizeof name, name, NULL));
    kernel = build_kernel(device, source, name);
    free(source);

    for (i = 0; i < ALL; i++) {
        in[i] = i < OWN ? i + 1 : (int)SECRET;
        out[i] = SECRET;
    }
    in_buffer = create_buffer(device, in, sizeof in);
    out_buffer = create_buffer(device, out, sizeof out);
    set_buffer(kernel, index_of(program, 0, 0), out_buffer, OWN);
    CHECK(clSetKernelArg(kernel, index_of(program, 0, 1), sizeof weight, &weight));
    set_buffer(kernel, index_of(program, 0, 2), in_buffer, OWN);
    CHECK(clEnqueueNDRangeKernel(device.queue, kernel, 1, NULL, &work_items, NULL, 0, NULL, NULL));
    read_buffer(device, out_buffer, out, sizeof out);

    /* The reads at either edge gave zero, and the writes past the end were dropped. */
    for (i = 0; i < OWN; i++) {
        cl_int left = i > 0 ? in[i - 1] : 0, right = i + 1 < OWN ? in[i + 1] : 0;
        wrong += out[i] != left + weight * in[i] + right;
        wrong += out[OWN + i] != SECRET;
    }
    printf("%d wrong values; the last result is %d, and next to it is still %d\n", wrong,
           out[OWN - 1], out[OWN]);

    CHECK(clReleaseMemObject(in_buffer));
    CHECK(clReleaseMemObject(out_buffer));
    CHECK(clReleaseKernel(kernel));
    clvReleaseProgram(program);
    close_device(device);
    return wrong != 0;
}
