/* Builds in each way that OpenCL has. With an argument, each launch has one work-item too many. */
#include "common.h"

static size_t items = 4;

static void macros(void) {
    const char *source =
        "#include \"scale.h\"\n"
        "kernel void k(global int *a) {\n"
        "    int found = 0;\n"
        "#if defined(__x86_64__) || defined(__aarch64__) || defined(__NVPTX__)\n"
        "    found += 1;\n"
        "#endif\n"
        "#ifdef cl_khr_fp64\n"
        "    found += 2 * (sizeof(1.0) == 8);\n"
        "#endif\n"
        "#ifdef __FAST_RELAXED_MATH__\n"
        "    found += 4;\n"
        "#endif\n"
        "#if defined cl_vendor_absent || defined __ABSENT__\n"
        "    found += 8;\n"
        "#endif\n"
        "    int values[] = {SCALE, __OPENCL_VERSION__, __OPENCL_C_VERSION__, found};\n"
        "    a[get_global_id(0)] = values[get_global_id(0) % 4];\n"
        "}\n";
    try_kernel("macros", kernel_of(source, "-I headers -DFACTOR=3 -cl-fast-relaxed-math"), items);
}

static cl_program compiled(const char *source, const char *options) {
    const char *name = "shared/pair.h";
    cl_program program = from_source(source), header = from_source(
        "typedef struct { int x; } Inner;\n"
        "typedef struct Pair { Inner inner; int y; global struct Pair *next; } Pair;\n"
        "enum { ONE = 1 };\n"
        "extern constant int table[2];\n"
        "void put(global int *to, Pair pair);\n");
    OK(clCompileProgram(program, 0, NULL, options, 1, &header, &name, NULL, NULL));
    OK(clReleaseProgram(header));
    return program;
}

static void parts(void) {
    cl_program helpers = compiled(
        "#include \"shared/pair.h\"\n"
        "constant int table[2] = {100, 200};\n"
        "static constant int own = 5;\n"
        "static int scale(int x) { return x * N + own; }\n"
        "void put(global int *to, Pair pair) { to[pair.inner.x] = scale(pair.y); }\n", "-DN=2");
    cl_program library = NEW(clLinkProgram, context, 0, NULL, "-create-library", 1, &helpers, NULL, NULL);
    cl_program inputs[] = {compiled(
        "#include \"shared/pair.h\"\n"
        "static constant int own = 1000;\n"
        "static int scale(int x) { return x * N + own; }\n"
        "kernel void k(global int *a) {\n"
        "    Pair pair = {{get_global_id(0)}, scale(get_global_id(0)) + table[ONE], 0};\n"
        "    put(a, pair);\n"
        "}\n", "-DN=10"), library};
    cl_program linked = NEW(clLinkProgram, context, 0, NULL, NULL, 2, inputs, NULL, NULL);
    OK(clReleaseProgram(helpers) | clReleaseProgram(library) | clReleaseProgram(inputs[0]));
    cl_kernel kernel;
    OK(clCreateKernelsInProgram(linked, 1, &kernel, NULL));
    try_kernel("parts", kernel, items);
}

/* A binary that is kept in memory, and used in another context. */
static void binary(void) {
    cl_program program = built(from_source("kernel void k(global int *a) { a[get_global_id(0)] += N; }"), "-DN=20");
    size_t size;
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    const unsigned char *bytes = malloc(size);
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL));
    OK(clReleaseProgram(program));
    start();
    program = built(NEW(clCreateProgramWithBinary, context, 1, &device, &size, &bytes, NULL), NULL);
    try_kernel("binary", NEW(clCreateKernel, program, "k"), items);
}

static void again(void) {
    cl_program program = from_source("kernel void k(global int *a) { a[get_global_id(0)] = N; }");
    const char *options[] = {"-DN=1", "-DN=2"};
    for (int round = 0; round < 2; round++) {
        cl_kernel kernel = NEW(clCreateKernel, built(program, options[round]), "k");
        try_kernel("again", kernel, items);
        OK(clReleaseKernel(kernel));
        settle();
    }
}

int main(int count, char **arguments) {
    (void)arguments;
    items += count > 1;
    start();
    macros();
    parts();
    again();
    binary();
}
