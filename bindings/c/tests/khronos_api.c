/* The twenty functions of <clv/clv.h>, called as a host of the Khronos validator calls them. */

#define _POSIX_C_SOURCE 200809L
#define CL_TARGET_OPENCL_VERSION 120
#include <clv/clv.h>

#include <pthread.h>

#include "expect.h"

static const char *const KERNELS =
    "typedef unsigned int count;\n"
    "typedef struct Body { float4 at; } body;\n"
    "typedef struct { int n; } Nameless;\n"
    "kernel void first(global float4 *a, count n, constant count *b, local body *c) { a[0] = n; }\n"
    "int helper(int x) { return x; }\n"
    "kernel void second(read_only image2d_t in, write_only image2d_t out, sampler_t s,\n"
    "                   global const Nameless *d) { }\n";

static const char *const REFUSED =
    "kernel void k(global int *a)\r\n"
    "{\r\n"
    "    a[0] = get_globl_id(0);\r\n"
    "}\r\n";

static clv_program validate(const char *source, const char **extensions, const char **defines)
{
    cl_int error = 1;
    clv_program program = clvValidate(source, extensions, defines, NULL, NULL, &error);
    EXPECT(program != NULL && error == CL_SUCCESS);
    return program;
}

static clv_program_status verdict(const char *source, const char *extension, const char *define)
{
    const char *extensions[] = {extension, NULL}, *defines[] = {define, NULL};
    clv_program program = validate(source, extensions, defines);
    clv_program_status status = clvGetProgramStatus(program);
    clvReleaseProgram(program);
    return status;
}

static void describes_kernels(void)
{
    static const struct {
        cl_uint kernel, arg;
        const char *name, *type;
        cl_bool is_pointer, is_image;
        cl_uint address, access;
    } args[] = {
        {0, 0, "a", "float4 *", 1, 0, CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_ACCESS_NONE},
        {0, 1, "n", "uint", 0, 0, CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_ACCESS_NONE},
        {0, 2, "b", "uint *", 1, 0, CL_KERNEL_ARG_ADDRESS_CONSTANT, CL_KERNEL_ARG_ACCESS_NONE},
        {0, 3, "c", "struct Body *", 1, 0, CL_KERNEL_ARG_ADDRESS_LOCAL, CL_KERNEL_ARG_ACCESS_NONE},
        {1, 0, "in", "image2d_t", 1, 1, CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_ACCESS_READ_ONLY},
        {1, 1, "out", "image2d_t", 1, 1, CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_ACCESS_WRITE_ONLY},
        {1, 2, "s", "sampler_t", 0, 0, CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_ACCESS_NONE},
        {1, 3, "d", "Nameless *", 1, 0, CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_ACCESS_NONE},
    };
    clv_program program = validate(KERNELS, NULL, NULL);
    EXPECT(clvGetProgramStatus(program) == CLV_PROGRAM_ACCEPTED);
    EXPECT(clvGetProgramLogMessageCount(program) == 0);
    EXPECT(clvGetProgramKernelCount(program) == 2);
    EXPECT_TEXT("first", clvGetProgramKernelName, program, 0);
    EXPECT_TEXT("second", clvGetProgramKernelName, program, 1);
    EXPECT(clvGetKernelArgCount(program, 0) == 4 && clvGetKernelArgCount(program, 1) == 4);
    for (size_t i = 0; i < sizeof args / sizeof *args; i++) {
        cl_uint kernel = args[i].kernel, arg = args[i].arg;
        EXPECT_TEXT(args[i].name, clvGetKernelArgName, program, kernel, arg);
        EXPECT_TEXT(args[i].type, clvGetKernelArgType, program, kernel, arg);
        EXPECT(clvKernelArgIsPointer(program, kernel, arg) == args[i].is_pointer);
        EXPECT(clvKernelArgIsImage(program, kernel, arg) == args[i].is_image);
        EXPECT(clvGetKernelArgAddressQual(program, kernel, arg) == args[i].address);
        EXPECT(clvGetKernelArgAccessQual(program, kernel, arg) == args[i].access);
    }
    EXPECT_PART("ulong _wcl_a_size", clvGetProgramValidatedSource, program);
    EXPECT(strstr(fetched, "ulong _wcl_c_size") && !strstr(fetched, "_wcl_in_size"));
    clvReleaseProgram(program);
}

static void explains_a_refusal(void)
{
    clv_program program = validate(REFUSED, NULL, NULL);
    cl_long offset = clvGetProgramLogMessageSourceOffset(program, 0);
    size_t length = clvGetProgramLogMessageSourceLen(program, 0);
    cl_uint help = (cl_uint)clvGetProgramLogMessageCount(program) - 1;

    EXPECT(clvGetProgramStatus(program) == CLV_PROGRAM_ILLEGAL);
    EXPECT(clvGetProgramKernelCount(program) == 0);
    EXPECT_TEXT("", clvGetProgramValidatedSource, program);

    EXPECT(clvGetProgramLogMessageLevel(program, 0) == CLV_LOG_MESSAGE_ERROR);
    EXPECT_PART("get_globl_id", clvGetProgramLogMessageText, program, 0);
    EXPECT(clvProgramLogMessageHasSource(program, 0));
    EXPECT_TEXT("    a[0] = get_globl_id(0);", clvGetProgramLogMessageSourceText, program, 0, offset, length);
    EXPECT_TEXT(REFUSED, clvGetProgramLogMessageSourceText, program, 0, 0, (size_t)-1);
    EXPECT_TEXT("", clvGetProgramLogMessageSourceText, program, 0, 1000, 5);
    EXPECT_TEXT("", clvGetProgramLogMessageSourceText, program, 0, -1, 5);

    EXPECT(clvGetProgramLogMessageLevel(program, help) == CLV_LOG_MESSAGE_NOTE);
    EXPECT_PART("get_global_id", clvGetProgramLogMessageText, program, help);
    EXPECT(!clvProgramLogMessageHasSource(program, help));
    EXPECT(clvGetProgramLogMessageSourceOffset(program, help) == CL_INVALID_OPERATION);
    EXPECT(clvGetProgramLogMessageSourceLen(program, help) == (size_t)CL_INVALID_OPERATION);
    EXPECT(clvGetProgramLogMessageSourceText(program, help, 0, 1, 0, NULL, NULL) == CL_INVALID_OPERATION);
    clvReleaseProgram(program);
}

static void reports_warnings(void)
{
    clv_program program = validate("#define N 1\n#define N 2\nkernel void k(global int *a) { *a = N; }", NULL, NULL);
    EXPECT(clvGetProgramStatus(program) == CLV_PROGRAM_ACCEPTED_WITH_WARNINGS);
    EXPECT(clvGetProgramLogMessageLevel(program, 0) == CLV_LOG_MESSAGE_WARNING);
    EXPECT(clvGetProgramKernelCount(program) == 1);
    clvReleaseProgram(program);
}

static void takes_extensions_and_defines(void)
{
    const char *wide = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\nkernel void k(global double *a) { }";
    const char *sized = "#if N != 1\n#error\n#endif\nkernel void k(global int *a) { }";
    EXPECT(verdict(wide, "cl_khr_fp64", NULL) == CLV_PROGRAM_ACCEPTED);
    EXPECT(verdict(wide, "cl_khr_fp64", "cl_khr_fp64") == CLV_PROGRAM_ACCEPTED);
    EXPECT(verdict(wide, NULL, NULL) == CLV_PROGRAM_ILLEGAL);
    EXPECT(verdict(wide, NULL, "cl_khr_fp64") == CLV_PROGRAM_ILLEGAL);
    EXPECT(verdict(wide, "cl_amd_fp64", NULL) == CLV_PROGRAM_ILLEGAL);
    EXPECT(verdict(sized, "cl_khr_gl_sharing", "N") == CLV_PROGRAM_ACCEPTED);
    EXPECT(verdict(sized, NULL, "N=3==3") == CLV_PROGRAM_ACCEPTED);
    EXPECT(verdict(sized, NULL, "N=2") == CLV_PROGRAM_ILLEGAL);
    EXPECT(verdict(KERNELS, NULL, "=") == CLV_PROGRAM_ILLEGAL);
}

static void leaves_zeroing_to_the_driver_on_request(void)
{
    const char *source = "kernel void k(global int *a, local int *b) { *a = b[a[1]]; }";
    const char *defines[] = {"cl_khr_initialize_memory", NULL};
    clv_program zeroed = validate(source, NULL, NULL), left = validate(source, NULL, defines);
    EXPECT_PART("barrier", clvGetProgramValidatedSource, zeroed);
    FETCH(clvGetProgramValidatedSource, left);
    EXPECT(!strstr(fetched, "barrier"));
    clvReleaseProgram(zeroed);
    clvReleaseProgram(left);
}

typedef struct {
    int calls;
    clv_program program;
    clv_program_status status;
} Notice;

static void CL_CALLBACK notice(clv_program program, void *data)
{
    Notice *seen = data;
    seen->calls++;
    seen->program = program;
    seen->status = clvGetProgramStatus(program);
}

static void CL_CALLBACK release(clv_program program, void *data)
{
    (void)data;
    clvReleaseProgram(program);
}

static void calls_back(void)
{
    Notice seen = {0, NULL, CLV_PROGRAM_VALIDATING};
    clv_program program = clvValidate(KERNELS, NULL, NULL, notice, &seen, NULL);
    EXPECT(seen.calls == 1 && seen.program == program && seen.status == CLV_PROGRAM_ACCEPTED);
    clvReleaseProgram(program);
    program = clvValidate(REFUSED, NULL, NULL, notice, &seen, NULL);
    EXPECT(seen.calls == 2 && seen.status == CLV_PROGRAM_ILLEGAL);
    clvReleaseProgram(program);
    EXPECT(clvValidate("", NULL, NULL, notice, &seen, NULL) == NULL && seen.calls == 2);
    EXPECT(clvValidate(KERNELS, NULL, NULL, release, NULL, NULL) != NULL);
}

static void refuses_bad_strings(void)
{
    const char *bad[] = {"fine", "\xc3(", NULL};
    cl_int error = 0;
    EXPECT(!clvValidate(NULL, NULL, NULL, NULL, NULL, &error) && error == CL_INVALID_VALUE);
    error = 0;
    EXPECT(!clvValidate("", NULL, NULL, NULL, NULL, &error) && error == CL_INVALID_VALUE);
    error = 0;
    EXPECT(!clvValidate("// \xff", NULL, NULL, NULL, NULL, &error) && error == CL_INVALID_VALUE);
    error = 0;
    EXPECT(!clvValidate(KERNELS, bad, NULL, NULL, NULL, &error) && error == CL_INVALID_VALUE);
    error = 0;
    EXPECT(!clvValidate(KERNELS, NULL, bad, NULL, NULL, &error) && error == CL_INVALID_VALUE);
}

/* Every query about a message, a kernel or an argument that is not there. */
static void expect_absent(clv_program program, cl_uint n, cl_int error)
{
    char text[8];
    EXPECT(clvGetProgramLogMessageLevel(program, n) == CLV_LOG_MESSAGE_ERROR);
    EXPECT(clvGetProgramLogMessageText(program, n, sizeof text, text, NULL) == error);
    EXPECT(clvProgramLogMessageHasSource(program, n) == CL_FALSE);
    EXPECT(clvGetProgramLogMessageSourceOffset(program, n) == error);
    EXPECT(clvGetProgramLogMessageSourceLen(program, n) == (size_t)error);
    EXPECT(clvGetProgramLogMessageSourceText(program, n, 0, 1, sizeof text, text, NULL) == error);
    EXPECT(clvGetProgramKernelName(program, n, sizeof text, text, NULL) == error);
    EXPECT(clvGetKernelArgCount(program, n) == error);
    EXPECT(clvGetKernelArgName(program, n, 0, sizeof text, text, NULL) == error);
    EXPECT(clvGetKernelArgType(program, n, 0, sizeof text, text, NULL) == error);
    EXPECT(!clvKernelArgIsPointer(program, n, 0) && !clvKernelArgIsPointer(program, 0, n + 2));
    EXPECT(!clvKernelArgIsImage(program, n, 0) && !clvKernelArgIsImage(program, 1, n + 2));
    EXPECT(clvGetKernelArgAddressQual(program, n, 0) == CL_KERNEL_ARG_ADDRESS_PRIVATE);
    EXPECT(clvGetKernelArgAccessQual(program, n, 0) == CL_KERNEL_ARG_ACCESS_NONE);
}

static void refuses_bad_handles_and_indices(void)
{
    clv_program program = validate(KERNELS, NULL, NULL);
    expect_absent(NULL, 0, CL_INVALID_PROGRAM);
    expect_absent(program, 2, CL_INVALID_VALUE);
    expect_absent(program, 0xFFFFFFF0u, CL_INVALID_VALUE);
    EXPECT(clvGetKernelArgName(program, 0, 4, 0, NULL, NULL) == CL_INVALID_ARG_INDEX);
    EXPECT(clvGetKernelArgType(program, 0, 4, 0, NULL, NULL) == CL_INVALID_ARG_INDEX);
    EXPECT(clvGetProgramValidatedSource(program, 100, NULL, NULL) == CL_SUCCESS);
    EXPECT(clvGetProgramStatus(NULL) == CLV_PROGRAM_ILLEGAL);
    EXPECT(clvGetProgramLogMessageCount(NULL) == CL_INVALID_PROGRAM);
    EXPECT(clvGetProgramKernelCount(NULL) == CL_INVALID_PROGRAM);
    EXPECT(clvGetProgramValidatedSource(NULL, 0, NULL, NULL) == CL_INVALID_PROGRAM);
    clvReleaseProgram(NULL);
    clvReleaseProgram(program);
}

enum { THREADS = 8, DEPTH = 60, SMALL_STACK = 128 << 10 };

typedef struct {
    const char *source;
    clv_program shared;
    int agrees;
} Job;

static char *source_of(clv_program program)
{
    size_t size = 1;
    clvGetProgramValidatedSource(program, 0, NULL, &size);
    char *text = calloc(size, 1);
    clvGetProgramValidatedSource(program, size, text, NULL);
    return text;
}

static void *validate_and_compare(void *data)
{
    Job *job = data;
    clv_program own = clvValidate(job->source, NULL, NULL, NULL, NULL, NULL);
    char *mine = source_of(own), *theirs = source_of(job->shared);
    job->agrees = mine[0] && strcmp(mine, theirs) == 0;
    free(mine);
    free(theirs);
    clvReleaseProgram(own);
    return NULL;
}

static void serves_many_threads_with_small_stacks(void)
{
    char source[100 + 3 * DEPTH] = "kernel void k(global int *a) { *a = ";
    pthread_t threads[THREADS];
    pthread_attr_t small;
    Job jobs[THREADS];

    for (int i = 0; i < DEPTH; i++)
        strcat(source, "a[");
    strcat(source, "0");
    for (int i = 0; i < DEPTH; i++)
        strcat(source, "]");
    strcat(source, "; }");

    clv_program shared = validate(source, NULL, NULL);
    pthread_attr_init(&small);
    EXPECT(pthread_attr_setstacksize(&small, SMALL_STACK) == 0);
    for (int i = 0; i < THREADS; i++) {
        jobs[i] = (Job){source, shared, 0};
        EXPECT(pthread_create(&threads[i], &small, validate_and_compare, &jobs[i]) == 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        EXPECT(jobs[i].agrees);
    }
    pthread_attr_destroy(&small);
    clvReleaseProgram(shared);
}

int main(void)
{
    describes_kernels();
    explains_a_refusal();
    reports_warnings();
    takes_extensions_and_defines();
    leaves_zeroing_to_the_driver_on_request();
    calls_back();
    refuses_bad_strings();
    refuses_bad_handles_and_indices();
    serves_many_threads_with_small_stacks();
    return finish("clv.h");
}
