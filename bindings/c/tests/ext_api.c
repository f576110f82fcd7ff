/* The functions of <clv/clv_ext.h>. The examples run their results on a device. */

#define _POSIX_C_SOURCE 200809L
#define CL_TARGET_OPENCL_VERSION 110
#include <clv/clv_ext.h>

#include <pthread.h>

#include "expect.h"

static const char *const FILL =
    "kernel void fill(global int *out, int first, float x)\n"
    "{ out[first + (int)get_global_id(0)] = x; }\n";

static const char *const RECURSIVE =
    "int f(int n) { return n; }\n"
    "int g(int n) { return g(n); }\n";

/* Validates with one option set, or with none if `option` is 0. */
static clv_program validate(const char *source, clv_option option, cl_ulong value)
{
    cl_int error = 1;
    clv_options options = option ? clvCreateOptions() : NULL;
    if (option)
        EXPECT(clvSetOption(options, option, value) == CL_SUCCESS);
    clv_program program = clvValidateWithOptions("test.cl", source, strlen(source), options, &error);
    EXPECT(program != NULL && error == CL_SUCCESS);
    clvReleaseOptions(options);
    return program;
}

static cl_ulong of_kernel(clv_program program, clv_kernel_property property)
{
    cl_ulong value = 12345;
    EXPECT(clvGetKernelProperty(program, 0, property, &value) == CL_SUCCESS);
    return value;
}

static cl_ulong of_arg(clv_program program, cl_uint arg, clv_arg_property property)
{
    cl_ulong value = 12345;
    EXPECT(clvGetKernelArgProperty(program, 0, arg, property, &value) == CL_SUCCESS);
    return value;
}

static void takes_options(void)
{
    const char *source =
        "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
        "kernel void k(global half *a, local int *b) { a[N] = b[(int)a[0]]; } not this";
    size_t length = strlen(source) - strlen(" not this");
    cl_int error = 0;
    clv_options options = clvCreateOptions();

    EXPECT(clvEnableExtension(options, "KHR_fp16") == CL_SUCCESS);
    EXPECT(clvDefineMacro(options, "N=3") == CL_SUCCESS);
    EXPECT(clvDefineMacro(options, "cl_khr_initialize_memory") == CL_SUCCESS);
    clv_program zeroed = clvValidateWithOptions(NULL, source, length, options, NULL);
    EXPECT(clvSetOption(options, CLV_OPTION_ZERO_LOCAL_MEMORY, 0) == CL_SUCCESS);
    EXPECT(clvSetOption(options, CLV_OPTION_USE_CALLER_STACK, 1) == CL_SUCCESS);
    clv_program left = clvValidateWithOptions(NULL, source, length, options, NULL);
    EXPECT(of_kernel(zeroed, CLV_KERNEL_HAS_BARRIER) == 1);
    EXPECT(of_kernel(left, CLV_KERNEL_HAS_BARRIER) == 0);
    EXPECT(clvSetOption(options, CLV_OPTION_EMULATE_FP16, 1) == CL_SUCCESS);
    clv_program emulated = clvValidateWithOptions(NULL, source, length, options, NULL);
    EXPECT_PART("cl_khr_fp16", clvGetProgramValidatedSource, left);
    EXPECT_PART("_wcl_half_widen(", clvGetProgramValidatedSource, emulated);
    EXPECT(!strstr(fetched, "cl_khr_fp16"));
    clvReleaseProgram(zeroed);
    clvReleaseProgram(left);
    clvReleaseProgram(emulated);

    EXPECT(clvEnableExtension(options, "cl_amd_fp64") == CL_INVALID_VALUE);
    EXPECT(clvEnableExtension(options, NULL) == CL_INVALID_VALUE);
    EXPECT(clvEnableExtension(NULL, "KHR_fp16") == CL_INVALID_VALUE);
    EXPECT(clvDefineMacro(options, "\xff") == CL_INVALID_VALUE);
    EXPECT(clvDefineMacro(options, NULL) == CL_INVALID_VALUE);
    EXPECT(clvDefineMacro(NULL, "N") == CL_INVALID_VALUE);
    EXPECT(clvSetOption(options, CLV_OPTION_PROVE, 2) == CL_INVALID_VALUE);
    EXPECT(clvSetOption(options, 0, 0) == CL_INVALID_VALUE);
    EXPECT(clvSetOption(options, 0x1FF, 0) == CL_INVALID_VALUE);
    EXPECT(clvSetOption(NULL, CLV_OPTION_PROVE, 0) == CL_INVALID_VALUE);
    EXPECT(!clvValidateWithOptions(NULL, NULL, 5, options, &error) && error == CL_INVALID_VALUE);
    EXPECT(!clvValidateWithOptions(NULL, source, 0, options, NULL));
    EXPECT(!clvValidateWithOptions(NULL, source, (size_t)-1, options, NULL));
    EXPECT(!clvValidateWithOptions(NULL, "\xff", 1, options, NULL));
    EXPECT(!clvValidateWithOptions("\xff", source, length, options, NULL));
    clvReleaseOptions(options);
    clvReleaseOptions(NULL);
}

static void enforces_each_limit(void)
{
    const char *source =
        "#define TWICE(x) x + x\n"
        "constant int table[4] = {1, 2, 3, 4};\n"
        "int inner(int i) { int own[8] = {i}; return own[i] + table[i]; }\n"
        "int outer(int i) { return inner(((((i))))); }\n"
        "kernel void k(global int *a) { local int tile[8]; *a = TWICE(outer(tile[*a])); }\n";
    cl_ulong too_little = 1;
    char previous[64] = "";
    for (clv_option limit = CLV_LIMIT_SOURCE_BYTES; limit <= CLV_LIMIT_TOKENS; limit++) {
        clv_program tight = validate(source, limit, too_little), loose = validate(source, limit, 1000);
        EXPECT(clvGetProgramStatus(tight) == CLV_PROGRAM_ILLEGAL);
        EXPECT(clvGetProgramStatus(loose) == CLV_PROGRAM_ACCEPTED);
        FETCH(clvGetProgramLogMessageText, tight, 0);
        EXPECT(strncmp(fetched, previous, sizeof previous - 1) != 0);
        strncpy(previous, fetched, sizeof previous - 1);
        clvReleaseProgram(tight);
        clvReleaseProgram(loose);
    }

    source = "void f(void) { one = 1; two = 2; three = 3; }";
    clv_program few = validate(source, CLV_LIMIT_DIAGNOSTICS, 1), all = validate(source, 0, 0);
    EXPECT_PART("`three`", clvGetProgramLog, all);
    FETCH(clvGetProgramLog, few);
    EXPECT(strstr(fetched, "`one`") && !strstr(fetched, "`three`"));
    clvReleaseProgram(few);
    clvReleaseProgram(all);
}

static void gives_codes_and_spans(void)
{
    clv_program program = validate(RECURSIVE, 0, 0);
    clv_location at;
    cl_ulong value;
    EXPECT_TEXT("recursion", clvGetProgramLogMessageCode, program, 0);
    EXPECT(clvGetProgramLogMessageLocation(program, 0, &at) == CL_SUCCESS);
    EXPECT(at.line == 2 && at.end_line == 2 && at.end_column - at.column == at.length);
    EXPECT(at.offset == strlen("int f(int n) { return n; }\n") + at.column - 1);
    EXPECT(RECURSIVE[at.offset] == 'g');
    EXPECT_PART("test.cl:2:", clvGetProgramLog, program);
    EXPECT_PART("```", clvExplainCode, "recursion");

    EXPECT(clvExplainCode("no-such-code", 0, NULL, NULL) == CL_INVALID_VALUE);
    EXPECT(clvExplainCode(NULL, 0, NULL, NULL) == CL_INVALID_VALUE);
    EXPECT(clvGetProgramLog(NULL, 0, NULL, NULL) == CL_INVALID_PROGRAM);
    EXPECT(clvGetProgramLogMessageCode(program, 99, 0, NULL, NULL) == CL_INVALID_VALUE);
    EXPECT(clvGetProgramLogMessageLocation(program, 99, &at) == CL_INVALID_VALUE);
    EXPECT(clvGetProgramLogMessageLocation(program, 0, NULL) == CL_INVALID_VALUE);
    EXPECT(clvGetProgramManifest(program, 0, NULL, NULL) == CL_INVALID_OPERATION);
    EXPECT(clvGetKernelProperty(program, 0, CLV_KERNEL_LOCAL_BYTES, &value) == CL_INVALID_OPERATION);
    EXPECT(clvGetVariantSource(program, CLV_VARIANT_CHECKED, 0, NULL, NULL) == CL_INVALID_OPERATION);
    clvReleaseProgram(program);
}

static void answers_from_the_manifest(void)
{
    clv_program program = validate(
        "constant int table[5] = {1};\n"
        "kernel void k(global const float4 *in, short n, global int *out) {\n"
        "    local int tile[16]; int own[100];\n"
        "    own[n] = in->x; tile[n] = table[n]; *out = tile[*out] + own[*out];\n"
        "}\n", 0, 0);
    cl_ulong value;
    EXPECT_PART("\"size_index\": 4", clvGetProgramManifest, program);
    EXPECT(of_kernel(program, CLV_KERNEL_PRIVATE_BYTES) >= 400);
    EXPECT(of_kernel(program, CLV_KERNEL_LOCAL_BYTES) >= 64);
    EXPECT(of_kernel(program, CLV_KERNEL_LOCAL_BYTES) < 400);
    EXPECT(of_kernel(program, CLV_KERNEL_CONSTANT_BYTES) >= 20);
    EXPECT(of_kernel(program, CLV_KERNEL_STATUS_INDEX) == CLV_NO_INDEX);
    EXPECT(of_arg(program, 1, CLV_ARG_INDEX) == 2 && of_arg(program, 2, CLV_ARG_INDEX) == 3);
    EXPECT(of_arg(program, 0, CLV_ARG_SIZE_INDEX) == 1);
    EXPECT(of_arg(program, 1, CLV_ARG_SIZE_INDEX) == CLV_NO_INDEX);
    EXPECT(of_arg(program, 0, CLV_ARG_ELEMENT_BYTES) == 16);
    EXPECT(of_arg(program, 1, CLV_ARG_ELEMENT_BYTES) == 2);
    EXPECT(of_arg(program, 0, CLV_ARG_WRITTEN) == 0 && of_arg(program, 2, CLV_ARG_WRITTEN) == 1);
    EXPECT(clvGetKernelProperty(program, 0, 0, &value) == CL_INVALID_VALUE);
    EXPECT(clvGetKernelProperty(program, 1, CLV_KERNEL_LOCAL_BYTES, &value) == CL_INVALID_VALUE);
    EXPECT(clvGetKernelProperty(program, 0, CLV_KERNEL_LOCAL_BYTES, NULL) == CL_INVALID_VALUE);
    EXPECT(clvGetKernelArgProperty(program, 0, 3, CLV_ARG_INDEX, &value) == CL_INVALID_ARG_INDEX);
    EXPECT(clvGetKernelArgProperty(NULL, 0, 0, CLV_ARG_INDEX, &value) == CL_INVALID_PROGRAM);
    clvReleaseProgram(program);
}

static void keeps_names_unless_a_driver_is_named(void)
{
    const char *source = "kernel void f32_add(global int *a) {\n"
                         "    int own = a[get_local_id(0)]; barrier(CLK_GLOBAL_MEM_FENCE); *a = own;\n"
                         "}\n"
                         "kernel void uniform(global int *a) {}\n"
                         "kernel void packed(global int *a) {}\n";
    clv_program any = validate(source, 0, 0);
    const char *names[] = {"f32_add", "uniform", "packed"};
    char name[64];
    for (cl_uint k = 0; k < 3; k++) {
        EXPECT(clvGetProgramKernelName(any, k, sizeof name, name, NULL) == CL_SUCCESS);
        EXPECT(strcmp(name, names[k]) == 0);
    }
    EXPECT(of_kernel(any, CLV_KERNEL_HAS_BARRIER) == 1);
    EXPECT(of_kernel(any, CLV_KERNEL_MAX_GROUP_SIZE) == 0);

    clv_options options = clvCreateOptions();
    EXPECT(clvSetDriver(options, NULL, "3.1", CL_DEVICE_TYPE_CPU) == CL_INVALID_VALUE);
    EXPECT(clvSetDriver(options, "Portable Computing Language", "3.1", CL_DEVICE_TYPE_CPU) == CL_SUCCESS);
    clv_program pocl = clvValidateWithOptions(NULL, source, strlen(source), options, NULL);
    EXPECT(clvGetProgramKernelName(pocl, 0, sizeof name, name, NULL) == CL_SUCCESS);
    EXPECT(strcmp(name, "_wcl_kernel0_f32_add") == 0);
    EXPECT(of_kernel(pocl, CLV_KERNEL_HAS_BARRIER) == 0);
    EXPECT(of_kernel(pocl, CLV_KERNEL_MAX_GROUP_SIZE) == 4096);
    clvReleaseOptions(options);
    clvReleaseProgram(pocl);
    clvReleaseProgram(any);
}

static void checks_samplers(void)
{
    clv_program program = validate(
        "kernel void k(image2d_t in, sampler_t any, sampler_t exact, global float4 *out)\n"
        "{ *out = read_imagef(in, any, (float2)0) + read_imagef(in, exact, (int2)0); }\n", 0, 0);
    EXPECT(clvCheckSampler(program, 0, 1, CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_LINEAR) == CL_SUCCESS);
    EXPECT(clvCheckSampler(program, 0, 1, CL_FALSE, CL_ADDRESS_REPEAT, CL_FILTER_LINEAR) == CL_INVALID_SAMPLER);
    EXPECT(clvCheckSampler(program, 0, 1, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST) == CL_INVALID_SAMPLER);
    EXPECT(clvCheckSampler(program, 0, 2, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST) == CL_SUCCESS);
    EXPECT(clvCheckSampler(program, 0, 2, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR) == CL_INVALID_SAMPLER);
    EXPECT(clvCheckSampler(program, 0, 2, CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST) == CL_INVALID_SAMPLER);
    EXPECT(clvCheckSampler(program, 0, 0, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST) == CL_INVALID_ARG_VALUE);
    clvReleaseProgram(program);
}

/* The variant for a launch of FILL, or -1 on an error. */
static clv_variant choose(clv_program program, cl_ulong bytes, cl_int first, size_t offset, size_t items)
{
    clv_launch_arg args[3] = {
        {CLV_LAUNCH_ARG_MEMORY, 0, bytes, 0},
        {CLV_LAUNCH_ARG_INTEGER, 0, (cl_ulong)first, 0},
        {CLV_LAUNCH_ARG_OTHER, 0, 0, 0},
    };
    clv_variant variant;
    cl_int error = clvSelectVariant(program, 0, 3, args, 1, &offset, &items, NULL, 0, &variant);
    return error == CL_SUCCESS ? variant : (clv_variant)-1;
}

static void proves_launches_to_the_last_byte(cl_ulong in_elements)
{
    clv_program program = validate(FILL, CLV_OPTION_SIZES_IN_ELEMENTS, in_elements);
    clv_variant fast = choose(program, 400, 0, 0, 100);
    EXPECT(fast == 1);
    EXPECT(choose(program, 4000, 900, 0, 100) == fast && choose(program, 400, 0, 50, 50) == fast);
    EXPECT(!clvVariantIsSafeFor(program, fast, choose(program, 399, 0, 0, 100)));
    EXPECT(!clvVariantIsSafeFor(program, fast, choose(program, 400, 1, 0, 100)));
    EXPECT(!clvVariantIsSafeFor(program, fast, choose(program, 400, -1, 0, 100)));
    EXPECT(!clvVariantIsSafeFor(program, fast, choose(program, 400, 0, 1, 100)));
    EXPECT(clvVariantIsSafeFor(program, fast, fast));
    EXPECT(clvVariantIsSafeFor(program, CLV_VARIANT_CHECKED, fast));
    EXPECT(!clvVariantIsSafeFor(program, 99, fast) && !clvVariantIsSafeFor(NULL, 0, 0));

    FETCH(clvGetProgramValidatedSource, program);
    char *checked = fetched;
    fetched = NULL;
    EXPECT_TEXT(checked, clvGetVariantSource, program, CLV_VARIANT_CHECKED);
    EXPECT_PART("ulong _wcl_out_size", clvGetVariantSource, program, fast);
    EXPECT(strcmp(fetched, checked) != 0);
    EXPECT(clvGetVariantSource(program, 99, 0, NULL, NULL) == CL_INVALID_VALUE);
    free(checked);
    clvReleaseProgram(program);
}

static void refuses_impossible_launches(void)
{
    clv_program program = validate(FILL, 0, 0), unproven = validate(FILL, CLV_OPTION_PROVE, 0);
    clv_launch_arg args[3] = {{0, 0, 0, 0}, {0, 0, 0, 0}, {0, 0, 0, 0}};
    size_t ten = 10, three = 3, none = 0;
    clv_variant v = 7;
    EXPECT(choose(unproven, 400, 0, 0, 100) == CLV_VARIANT_CHECKED);
    EXPECT(clvSelectVariant(NULL, 0, 3, args, 1, NULL, &ten, NULL, 0, &v) == CL_INVALID_PROGRAM);
    EXPECT(v == CLV_VARIANT_CHECKED);
    EXPECT(clvSelectVariant(program, 0, 3, args, 1, NULL, &ten, &ten, 0, &v) == CL_SUCCESS);
    EXPECT(!clvVariantIsSafeFor(program, choose(program, 400, 0, 0, 10), v));
    EXPECT(clvSelectVariant(program, 1, 3, args, 1, NULL, &ten, NULL, 0, &v) == CL_INVALID_VALUE);
    EXPECT(clvSelectVariant(program, 0, 2, args, 1, NULL, &ten, NULL, 0, &v) == CL_INVALID_KERNEL_ARGS);
    EXPECT(clvSelectVariant(program, 0, 3, NULL, 1, NULL, &ten, NULL, 0, &v) == CL_INVALID_VALUE);
    EXPECT(clvSelectVariant(program, 0, 3, args, 0, NULL, &ten, NULL, 0, &v) == CL_INVALID_WORK_DIMENSION);
    EXPECT(clvSelectVariant(program, 0, 3, args, 4, NULL, &ten, NULL, 0, &v) == CL_INVALID_WORK_DIMENSION);
    EXPECT(clvSelectVariant(program, 0, 3, args, 1, NULL, NULL, NULL, 0, &v) == CL_INVALID_GLOBAL_WORK_SIZE);
    EXPECT(clvSelectVariant(program, 0, 3, args, 1, NULL, &none, NULL, 0, &v) == CL_INVALID_GLOBAL_WORK_SIZE);
    EXPECT(clvSelectVariant(program, 0, 3, args, 1, NULL, &ten, &three, 0, &v) == CL_INVALID_WORK_GROUP_SIZE);
    EXPECT(clvSelectVariant(program, 0, 3, args, 1, NULL, &ten, &none, 0, &v) == CL_INVALID_WORK_GROUP_SIZE);
    EXPECT(clvSelectVariant(program, 0, 3, args, 1, NULL, &ten, NULL, 1 << 9, &v) == CL_INVALID_VALUE);
    EXPECT(clvSelectVariant(program, 0, 3, args, 1, NULL, &ten, NULL, 0, NULL) == CL_INVALID_VALUE);
    args[2].kind = CLV_LAUNCH_ARG_INTEGER;
    EXPECT(clvSelectVariant(program, 0, 3, args, 1, NULL, &ten, NULL, 0, &v) == CL_INVALID_ARG_VALUE);
    clvReleaseProgram(program);
    clvReleaseProgram(unproven);
}

static void *choose_and_print(void *program)
{
    size_t size = 0;
    clv_variant variant = choose(program, 400, 0, 0, 100);
    clvGetVariantSource(program, variant, 0, NULL, &size);
    return variant == 1 && size > 1 ? program : NULL;
}

/* Choosing and printing a variant walk the kernel, so this one is deep and the stacks are small. */
static void numbers_variants_once_among_threads(void)
{
    enum { THREADS = 8, DEPTH = 100, SMALL_STACK = 128 << 10 };
    char source[200 + 16 * DEPTH] = "kernel void fill(global int *out, int first, float x) {";
    pthread_t threads[THREADS];
    pthread_attr_t small;
    void *result;

    for (int i = 0; i < DEPTH; i++)
        strcat(source, "if (x++ > 0) ");
    strcat(source, "out[first + (int)get_global_id(0)] = x; }");
    clv_program program = validate(source, 0, 0);
    pthread_attr_init(&small);
    EXPECT(pthread_attr_setstacksize(&small, SMALL_STACK) == 0);
    for (int i = 0; i < THREADS; i++)
        EXPECT(pthread_create(&threads[i], &small, choose_and_print, program) == 0);
    for (int i = 0; i < THREADS; i++)
        EXPECT(pthread_join(threads[i], &result) == 0 && result == program);
    pthread_attr_destroy(&small);
    clvReleaseProgram(program);
}

static void reads_status_buffers(void)
{
    clv_program plain = validate(FILL, 0, 0), bounded = validate(FILL, CLV_OPTION_LOOP_BUDGET, 1000);
    char status[CLV_STATUS_BYTES] = {0};
    clv_status_flags flags = 9;
    EXPECT(of_kernel(bounded, CLV_KERNEL_STATUS_INDEX) == 4);
    EXPECT_TEXT("", clvReadStatus, bounded, 0, status, sizeof status, &flags);
    EXPECT(flags == 0);
    memset(status, 0xFF, sizeof status);
    EXPECT(clvReadStatus(bounded, 0, status, sizeof status, NULL, 0, NULL, NULL) == CL_SUCCESS);
    EXPECT(clvReadStatus(bounded, 0, status, sizeof status - 1, NULL, 0, NULL, NULL) == CL_INVALID_VALUE);
    EXPECT(clvReadStatus(bounded, 0, NULL, sizeof status, NULL, 0, NULL, NULL) == CL_INVALID_VALUE);
    EXPECT(clvReadStatus(plain, 0, status, sizeof status, NULL, 0, NULL, NULL) == CL_INVALID_OPERATION);
    clvReleaseProgram(plain);
    clvReleaseProgram(bounded);
}

static cl_int CL_CALLBACK serve(void *calls, const char *path, const char **text, size_t *length)
{
    ++*(int *)calls;
    if (strcmp(path, "lib/scale.h") == 0)
        *text = "#define SCALE N\nvoid idle(void) { int spare; }";
    if (strcmp(path, "first.h") == 0)
        *text = "typedef struct { int n; } Job;";
    *length = *text ? strlen(*text) : 0;
    return strstr(path, "secret") ? CL_INVALID_OPERATION : CL_SUCCESS;
}

static clv_program build(const char *source, clv_options options)
{
    return clvValidateWithOptions("k.cl", source, strlen(source), options, NULL);
}

static void includes_files_and_takes_build_options(void)
{
    const char *source = "#include \"scale.h\"\n"
                         "kernel void first(void) {}\n"
                         "kernel void main(int i, float f, global Job *a, local int *t,\n"
                         "                 image2d_t image, sampler_t sampler) { a->n = SCALE; }";
    char text[64];
    int calls = 0;
    clv_options options = clvCreateOptions();
    EXPECT(clvSetResolver(options, NULL, NULL) == CL_INVALID_VALUE);
    EXPECT(clvSetResolver(options, serve, &calls) == CL_SUCCESS);
    EXPECT(clvAddPrelude(options, "first.h") == CL_SUCCESS);
    EXPECT(clvParseBuildOptions(options, "-DN=3 -I lib", sizeof text, text, NULL) == CL_INVALID_BUILD_OPTIONS);
    EXPECT(strcmp(text, "`-I` is not an option of WebCL") == 0);
    EXPECT(clvSetOption(options, CLV_OPTION_OPENCL_C_1_2, 1) == CL_SUCCESS);
    EXPECT(clvParseBuildOptions(options, "-cl-std=CL2.0", 0, NULL, NULL) == CL_INVALID_BUILD_OPTIONS);
    EXPECT_TEXT("-w -cl-mad-enable", clvParseBuildOptions, options, "-DN=2 -I lib -cl-fast-relaxed-math -nv");
    EXPECT(clvSetOption(options, CLV_OPTION_ALL_WARNINGS, 1) == CL_SUCCESS);

    clv_program program = build(source, options);
    EXPECT(calls == 3 && clvGetProgramStatus(program) == CLV_PROGRAM_ACCEPTED_WITH_WARNINGS);
    EXPECT_TEXT("unused-variable", clvGetProgramLogMessageCode, program, 0);
    EXPECT_TEXT("lib/scale.h", clvGetProgramLogMessageFile, program, 0);
    EXPECT_TEXT("void idle", clvGetProgramLogMessageSourceText, program, 0,
                clvGetProgramLogMessageSourceOffset(program, 0), 9);
    EXPECT_TEXT("included from k.cl:1", clvGetProgramLogMessageText, program, 1);
    EXPECT(clvFindKernel(program, "main") == 1);
    EXPECT(clvFindKernel(program, "idle") == CL_INVALID_KERNEL_NAME);
    const cl_ulong kinds[] = {CLV_ARG_KIND_INTEGER, CLV_ARG_KIND_VALUE, CLV_ARG_KIND_BUFFER,
                              CLV_ARG_KIND_LOCAL,   CLV_ARG_KIND_IMAGE, CLV_ARG_KIND_SAMPLER};
    for (cl_uint arg = 0; arg < sizeof kinds / sizeof *kinds; arg++) {
        cl_ulong kind = 0;
        EXPECT(clvGetKernelArgProperty(program, 1, arg, CLV_ARG_KIND, &kind) == CL_SUCCESS);
        EXPECT(kind == kinds[arg]);
    }
    clvReleaseProgram(program);

    EXPECT(clvSetRule(options, "goto", CLV_RULE_ALLOW) == CL_INVALID_VALUE);
    EXPECT(clvSetRule(options, "unused-variable", CLV_RULE_DENY) == CL_SUCCESS);
    program = build(source, options);
    EXPECT(clvGetProgramStatus(program) == CLV_PROGRAM_ILLEGAL);
    clvReleaseProgram(program);

    EXPECT(clvAddIncludePath(options, "secret") == CL_SUCCESS);
    program = build("#include <absent.h>", options);
    EXPECT_PART("cannot read `secret/absent.h`", clvGetProgramLog, program);
    clvReleaseProgram(program);
    clvReleaseOptions(options);
}

int main(void)
{
    EXPECT(strcmp(clvGetVersion(), PACKAGE_VERSION) == 0);
    takes_options();
    enforces_each_limit();
    gives_codes_and_spans();
    answers_from_the_manifest();
    keeps_names_unless_a_driver_is_named();
    checks_samplers();
    proves_launches_to_the_last_byte(0);
    proves_launches_to_the_last_byte(1);
    refuses_impossible_launches();
    numbers_variants_once_among_threads();
    reads_status_buffers();
    includes_files_and_takes_build_options();
    return finish("clv_ext.h");
}
