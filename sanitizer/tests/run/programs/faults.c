/* Makes the mistakes of faults.cl, and ends in the way that its argument names. */
#include "common.h"
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static cl_program program;
static cl_mem out;

static cl_kernel shift(int by) {
    cl_kernel kernel = NEW(clCreateKernel, program, "shift");
    cl_mem in = counting(4);
    SET(kernel, 0, in);
    SET(kernel, 1, out);
    SET(kernel, 2, by);
    return kernel;
}

static void prepare(void) {
    start();
    program = built(from_source(contents("faults.cl", NULL)), NULL);
    out = counting(4);
}

static void all(void) {
    launch(shift(0), 4, 0);
    for (int round = 0; round < 3; round++) {
        launch(shift(1), 4, 0);
        if (round == 1) OK(clFinish(queue));
    }
    show("shift", out, 4);

    cl_kernel kernel = NEW(clCreateKernel, program, "scratch");
    SET(kernel, 0, out);
    OK(clSetKernelArg(kernel, 1, 3 * sizeof(int), NULL));
    launch(kernel, 4, 4);
    show("scratch", out, 4);

    kernel = NEW(clCreateKernel, program, "early");
    SET(kernel, 0, out);
    for (int count = 4; count >= 3; count--) {
        SET(kernel, 1, count);
        launch(kernel, 4, 4);
        show("early", out, 4);
    }
}

int main(int count, char **arguments) {
    const char *mode = count > 1 ? arguments[1] : "";
    if (!strcmp(mode, "fork")) {
        /* One child makes the same mistake; another leaves while a launch of its parent is unread. */
        int is_child = fork() == 0;
        wait(NULL);
        prepare();
        launch(shift(1), 4, 0);
        if (!is_child && fork() == 0) exit(0);
        wait(NULL);
        show(is_child ? "child" : "parent", out, 4);
        return 0;
    }
    prepare();
    if (!strcmp(mode, "all")) {
        all();
    } else if (!strcmp(mode, "none")) {
        launch(shift(0), 4, 0);
        show("shift", out, 4);
    } else if (!strcmp(mode, "spin")) {
        try_kernel("spin", NEW(clCreateKernel, program, "spin"), 1);
    } else if (!strcmp(mode, "exit")) {
        launch(shift(1), 4, 0);
    } else if (!strcmp(mode, "crash") || !strcmp(mode, "hang")) {
        size_t size = 4;
        cl_event done;
        OK(clEnqueueNDRangeKernel(queue, shift(1), 1, NULL, &size, NULL, 0, NULL, &done));
        OK(clWaitForEvents(1, &done));
        if (!strcmp(mode, "hang")) pause();
        launch(shift(1), 4, 0);
        raise(SIGKILL);
    }
    return 7;
}
