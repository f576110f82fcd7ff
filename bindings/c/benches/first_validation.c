/*
 * Times the first validation in a fresh process, by libclv and by libclang.
 *
 * Usage: first_validation LIBCLV LIBCLANG KERNEL
 *
 * Each sample is a new child that loads one library and checks the kernel once. Samples alternate
 * between the two, and the medians are compared. libclv also rewrites the kernel and returns the
 * result; libclang only parses it. Loading is timed apart, since a host may have paid for it.
 */

#define _POSIX_C_SOURCE 200809L
#define CL_TARGET_OPENCL_VERSION 120
#include <clv/clv.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { SAMPLES = 21 };

/* Milliseconds of CPU time in all threads, and on the clock. */
enum { LOAD_CPU, FIRST_CPU, LOAD_WALL, FIRST_WALL, FIGURES };

/* libclang's CXUnsavedFile. */
typedef struct {
    const char *name, *contents;
    unsigned long length;
} Unsaved;

static char source[1 << 20], output[1 << 24];
static size_t length;

static void require(int holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "failed: %s\n", what);
        exit(1);
    }
}

static double now(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

static void *find(void *library, const char *name)
{
    void *symbol = dlsym(library, name);
    require(symbol != NULL, name);
    return symbol;
}

static void with_clv(void *library)
{
    __typeof__(clvValidate) *validate = find(library, "clvValidate");
    __typeof__(clvGetProgramValidatedSource) *get = find(library, "clvGetProgramValidatedSource");
    clv_program program = validate(source, NULL, NULL, NULL, NULL, NULL);
    require(get(program, sizeof output, output, NULL) == CL_SUCCESS && output[0], "libclv accepts it");
}

static void with_clang(void *library)
{
    void *(*create)(int, int) = find(library, "clang_createIndex");
    void *(*parse)(void *, const char *, const char **, int, Unsaved *, unsigned, unsigned) =
        find(library, "clang_parseTranslationUnit");
    unsigned (*count)(void *) = find(library, "clang_getNumDiagnostics");
    const char *arguments[] = {"-cl-std=CL1.1", "-w", "-isystem", CLANG_RESOURCES "/include"};
    Unsaved file = {"kernel.cl", source, length};
    void *unit = parse(create(0, 1), file.name, arguments, 4, &file, 1, 0);
    require(unit && count(unit) == 0, "libclang accepts it");
}

static void sample(const char *path, void (*check)(void *), double figures[FIGURES])
{
    const size_t size = FIGURES * sizeof *figures;
    int ends[2];
    require(pipe(ends) == 0, "pipe");
    if (fork() == 0) {
        double cpu = now(CLOCK_PROCESS_CPUTIME_ID), wall = now(CLOCK_MONOTONIC);
        void *library = dlopen(path, RTLD_LAZY);
        require(library != NULL, path);
        figures[LOAD_CPU] = now(CLOCK_PROCESS_CPUTIME_ID) - cpu;
        figures[LOAD_WALL] = now(CLOCK_MONOTONIC) - wall;
        check(library);
        figures[FIRST_CPU] = now(CLOCK_PROCESS_CPUTIME_ID) - cpu - figures[LOAD_CPU];
        figures[FIRST_WALL] = now(CLOCK_MONOTONIC) - wall - figures[LOAD_WALL];
        _exit(write(ends[1], figures, size) != (ssize_t)size);
    }
    close(ends[1]);
    require(read(ends[0], figures, size) == (ssize_t)size, "a sample");
    close(ends[0]);
    wait(NULL);
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The median of one figure, or of its sum with the loading before it. */
static double median(double samples[SAMPLES][FIGURES], int figure, int with_loading)
{
    double values[SAMPLES];
    for (int i = 0; i < SAMPLES; i++)
        values[i] = samples[i][figure] + (with_loading ? samples[i][figure - 1] : 0);
    qsort(values, SAMPLES, sizeof *values, ascending);
    return values[SAMPLES / 2];
}

int main(int argc, char **argv)
{
    static const char *const rows[] = {"CPU, first call", "CPU, with loading", "clock, first call",
                                       "clock, with loading"};
    double ours[SAMPLES][FIGURES], theirs[SAMPLES][FIGURES];
    require(argc == 4, "usage: first_validation LIBCLV LIBCLANG KERNEL");
    FILE *file = fopen(argv[3], "rb");
    require(file != NULL, argv[3]);
    length = fread(source, 1, sizeof source - 1, file);
    fclose(file);

    for (int i = 0; i < SAMPLES; i++) {
        sample(argv[1], with_clv, ours[i]);
        sample(argv[2], with_clang, theirs[i]);
    }
    printf("%-20s %10s %12s %8s\n", "", "libclv ms", "libclang ms", "ratio");
    for (int row = 0; row < 4; row++) {
        int figure = row < 2 ? FIRST_CPU : FIRST_WALL;
        double clv = median(ours, figure, row % 2), clang = median(theirs, figure, row % 2);
        printf("%-20s %10.2f %12.2f %7.1fx\n", rows[row], clv, clang, clang / clv);
    }
    return 0;
}
