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

static cl_event after(cl_kernel kernel, cl_event gate) {
    cl_event done;
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){4}, NULL, gate != NULL, gate ? &gate : NULL, &done));
    return done;
}

/* Each launch is waited for while the next is held back, so the queue is never empty. */
static void pipeline(void) {
    cl_kernel kernel = shift(1);
    cl_event done = after(kernel, NULL);
    for (int round = 0; round < 3; round++) {
        cl_event gate = NEW(clCreateUserEvent, context), next = after(kernel, gate);
        OK(clWaitForEvents(1, &done));
        if (round < 2) OK(clSetUserEventStatus(gate, CL_COMPLETE));
        done = next;
    }
    _exit(7);
}

static void CL_CALLBACK finish_other(cl_context gone, void *other) {
    (void)gone;
    OK(clFinish(other));
    puts("destroyed");
}

/* A context's last reference is that of a launch's report, and its destructor waits for another queue. */
static void destructor(void) {
    cl_command_queue other = queue;
    start();
    OK(clSetContextDestructorCallback(context, finish_other, other));
    program = built(from_source(contents("faults.cl", NULL)), NULL);
    cl_kernel kernel = NEW(clCreateKernel, program, "shift");
    cl_mem buffer = counting(4);
    int by = 1;
    SET(kernel, 0, buffer);
    SET(kernel, 1, buffer);
    SET(kernel, 2, by);
    launch(kernel, 4, 0);
    OK(clReleaseKernel(kernel) | clReleaseProgram(program) | clReleaseMemObject(buffer));
    OK(clReleaseCommandQueue(queue) | clReleaseContext(context));
    queue = other;
    settle();
    settle();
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
        cl_kernel kernel = NEW(clCreateKernel, program, "spin");
        SET(kernel, 0, out);
        launch(kernel, 1, 0);
        try_kernel("spin", kernel, 1);
    } else if (!strcmp(mode, "pipeline")) {
        pipeline();
    } else if (!strcmp(mode, "poll")) {
        cl_event done = after(shift(1), NULL);
        OK(clFlush(queue));
        for (cl_int state = CL_QUEUED; state > CL_COMPLETE;)
            OK(clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));
        _exit(7);
    } else if (!strcmp(mode, "destructor")) {
        destructor();
    } else if (!strcmp(mode, "exit")) {
        launch(shift(1), 4, 0);
    } else if (!strcmp(mode, "crash") || !strcmp(mode, "hang")) {
        cl_event done = after(shift(1), NULL);
        OK(clWaitForEvents(1, &done));
        if (!strcmp(mode, "hang")) pause();
        launch(shift(1), 4, 0);
        raise(SIGKILL);
    }
    return 7;
}
