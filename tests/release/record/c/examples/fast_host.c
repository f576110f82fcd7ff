/*
 * A host that uses <clv/clv_ext.h>: sizes in bytes, a variant without checks for each launch that
 * proves them needless, and a report of the first stray access. It is both C and C++.
 *
 *     cc fast_host.c $(pkg-config --cflags --libs clv) -lOpenCL
 */

#include "device.h"

#include <clv/clv_ext.h>
#include <string.h>

enum { OWN = 64, ALL = 2 * OWN, SECRET = 777, CACHED = 8 };

static const char *const SOURCE =
    "kernel void fill(global int *out, int first)\n"
    "{\n"
    "    int i = get_global_id(0);\n"
    "    out[first + i] = i;\n"
    "}\n";

typedef struct {
    Device device;
    clv_program program;
    cl_kernel built[CACHED]; /* By variant. */
} Host;

typedef struct {
    clv_variant variant;
    clv_status_flags flags;
} Outcome;

/* A browser would build in the background, and use the checked kernel until that is done. */
static cl_kernel kernel_for(Host *host, clv_variant variant)
{
    if (variant >= CACHED)
        variant = CLV_VARIANT_CHECKED;
    if (!host->built[variant]) {
        size_t size;
        char *source;
        CHECK(clvGetVariantSource(host->program, variant, 0, NULL, &size));
        source = (char *)malloc(size);
        CHECK(clvGetVariantSource(host->program, variant, size, source, NULL));
        host->built[variant] = build_kernel(host->device, source, "fill");
        free(source);
    }
    return host->built[variant];
}

static cl_uint index_of(const Host *host, cl_uint arg, clv_arg_property property)
{
    cl_ulong index;
    CHECK(clvGetKernelArgProperty(host->program, 0, arg, property, &index));
    return (cl_uint)index;
}

static Outcome launch(Host *host, cl_mem out, cl_ulong bytes, cl_int first, size_t work_items)
{
    clv_launch_arg args[2];
    char status[CLV_STATUS_BYTES] = {0}, report[2048];
    cl_mem status_buffer = create_buffer(host->device, status, sizeof status);
    cl_ulong status_index;
    cl_kernel kernel;
    Outcome outcome;

    memset(args, 0, sizeof args);
    args[0].kind = CLV_LAUNCH_ARG_MEMORY;
    args[0].value = bytes;
    args[1].kind = CLV_LAUNCH_ARG_INTEGER;
    args[1].value = (cl_ulong)first;
    CHECK(clvSelectVariant(host->program, 0, 2, args, 1, NULL, &work_items, NULL, 0,
                           &outcome.variant));
    kernel = kernel_for(host, outcome.variant);

    /* The driver gets exactly the values that the choice rests on. */
    CHECK(clSetKernelArg(kernel, index_of(host, 0, CLV_ARG_INDEX), sizeof out, &out));
    CHECK(clSetKernelArg(kernel, index_of(host, 0, CLV_ARG_SIZE_INDEX), sizeof bytes, &bytes));
    CHECK(clSetKernelArg(kernel, index_of(host, 1, CLV_ARG_INDEX), sizeof first, &first));
    CHECK(clvGetKernelProperty(host->program, 0, CLV_KERNEL_STATUS_INDEX, &status_index));
    CHECK(clSetKernelArg(kernel, (cl_uint)status_index, sizeof status_buffer, &status_buffer));
    CHECK(clEnqueueNDRangeKernel(host->device.queue, kernel, 1, NULL, &work_items, NULL, 0, NULL,
                                 NULL));

    read_buffer(host->device, status_buffer, status, sizeof status);
    CHECK(clReleaseMemObject(status_buffer));
    CHECK(clvReadStatus(host->program, 0, status, sizeof status, &outcome.flags, sizeof report,
                        report, NULL));
    printf("%d work-items from %d ran variant %u\n%s", (int)work_items, first, outcome.variant,
           report);
    return outcome;
}

int main(void)
{
    const cl_ulong bytes = OWN * sizeof(cl_int);
    cl_int out[ALL], error;
    cl_mem buffer;
    Outcome inside, astray;
    Host host;
    int i, wrong = 0;

    clv_options options = clvCreateOptions();
    CHECK(clvSetOption(options, CLV_OPTION_REPORT_FAULTS, 1));
    memset(&host, 0, sizeof host);
    host.device = open_device();
    host.program = clvValidateWithOptions("fill.cl", SOURCE, strlen(SOURCE), options, &error);
    CHECK(error);
    clvReleaseOptions(options);

    /* The second half of the buffer stands for somebody else's memory. */
    for (i = 0; i < ALL; i++)
        out[i] = SECRET;
    buffer = create_buffer(host.device, out, sizeof out);
    inside = launch(&host, buffer, bytes, 0, OWN);
    astray = launch(&host, buffer, bytes, 1, OWN);
    read_buffer(host.device, buffer, out, sizeof out);

    wrong += inside.variant == CLV_VARIANT_CHECKED || inside.flags != 0;
    wrong += clvVariantIsSafeFor(host.program, inside.variant, astray.variant) == CL_TRUE;
    wrong += astray.flags != CLV_STATUS_STRAY_ACCESS;
    for (i = 0; i < OWN; i++)
        wrong += out[i] != (i > 0 ? i - 1 : 0) || out[OWN + i] != SECRET;
    printf("%d wrong values\n", wrong);

    for (i = 0; i < CACHED; i++) {
        if (host.built[i])
            CHECK(clReleaseKernel(host.built[i]));
    }
    CHECK(clReleaseMemObject(buffer));
    clvReleaseProgram(host.program);
    close_device(host.device);
    return wrong != 0;
}
