/* Eight threads, half of them with contexts of their own. In each round, one work-item strays. */
#include "common.h"
#include <pthread.h>

enum { THREADS = 8, ROUNDS = 50 };
static const char *SOURCE = "kernel void k(global int *a, global const int *places) { a[places[get_global_id(0)]] += 1; }";
static cl_program shared;

static void *work(void *has_context) {
    cl_context own = has_context ? NEW(clCreateContext, NULL, 1, &device, NULL, NULL) : context;
    cl_program program = has_context ? built(NEW(clCreateProgramWithSource, own, 1, &SOURCE, NULL), NULL) : shared;
    cl_command_queue commands = NEW(clCreateCommandQueue, own, device, 0);
    int sums[4] = {0}, places[4] = {0, 1, 2, 4};
    cl_mem a = NEW(clCreateBuffer, own, CL_MEM_COPY_HOST_PTR, sizeof sums, sums);
    cl_mem b = NEW(clCreateBuffer, own, CL_MEM_COPY_HOST_PTR, sizeof places, places);
    for (int round = 0; round < ROUNDS; round++) {
        size_t four = 4;
        cl_kernel kernel = NEW(clCreateKernel, program, "k");
        SET(kernel, 0, a);
        SET(kernel, 1, b);
        OK(clEnqueueNDRangeKernel(commands, kernel, 1, NULL, &four, NULL, 0, NULL, NULL));
        OK(clReleaseKernel(kernel));
        if (round % 7 == 0) OK(clFinish(commands));
    }
    OK(clEnqueueReadBuffer(commands, a, CL_TRUE, 0, sizeof sums, sums, 0, NULL, NULL));
    printf("%d %d %d %d\n", sums[0], sums[1], sums[2], sums[3]);
    OK(clReleaseMemObject(a) | clReleaseMemObject(b) | clReleaseCommandQueue(commands));
    if (has_context) OK(clReleaseProgram(program) | clReleaseContext(own));
    return NULL;
}

int main(void) {
    start();
    shared = built(from_source(SOURCE), NULL);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, work, i % 2 ? &shared : NULL);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
}
