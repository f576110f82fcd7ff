/* A correct program that prints all it can see. */
#include "common.h"

static const char *SOURCE =
    "typedef struct { char tag; int add; } Step;\n"
    "kernel void k(global int *to, global const int *order, local int *tile, Step step) {\n"
    "    size_t i = get_local_id(0);\n"
    "    tile[i] = to[order[i] - 1] + step.add;\n"
    "    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n"
    "    to[i] = tile[get_local_size(0) - 1 - i];\n"
    "}\n"
    "kernel __attribute__((reqd_work_group_size(2, 1, 1))) void ids(global int *to, global int *optional) {\n"
    "    to[get_global_id(0) - get_global_offset(0)] = get_global_id(0) * 1000 + get_num_groups(0) * 100\n"
    "        + get_global_size(0) * 10 + get_work_dim() + (optional ? optional[0] : 0);\n"
    "}\n"
    "kernel void twice(global int *to, global const int *from) { to[0] = 5; to[1] = from[0]; printf(\"%d\\n\", to[1]); }\n"
    "kernel void look(global int *to, read_only image2d_t image, sampler_t sampler) {\n"
    "    to[0] = read_imagei(image, sampler, (int2)(1, 0)).y + get_image_width(image);\n"
    "}\n";

#define NUMBER(function, ...) ({ cl_ulong number_ = 0; OK(function(__VA_ARGS__, sizeof number_, &number_, NULL)); number_; })
#define PRINT(function, ...) printf(#__VA_ARGS__ ": %lu\n", NUMBER(function, __VA_ARGS__))
#define TEXT(function, ...) ({ static char text_[1 << 14]; OK(function(__VA_ARGS__, sizeof text_, text_, NULL)); puts(text_); })
#define STATUS(call) printf("line %d: %d\n", __LINE__, call)

static cl_kernel kernel;
static cl_mem to, order;

static void CL_CALLBACK on_built(cl_program program, void *data) {
    *(cl_kernel *)data = NEW(clCreateKernel, program, "k");
}

static void queries(cl_program program) {
    TEXT(clGetPlatformInfo, platform, CL_PLATFORM_NAME);
    TEXT(clGetProgramInfo, program, CL_PROGRAM_SOURCE);
    TEXT(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES);
    TEXT(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_OPTIONS);
    TEXT(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
    TEXT(clGetKernelArgInfo, kernel, 3, CL_KERNEL_ARG_TYPE_NAME);
    PRINT(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
    PRINT(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE);
    PRINT(clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_LOCAL_MEM_SIZE);
}

static void errors(void) {
    size_t four = 4, three = 3;
    STATUS(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &four, &four, 0, NULL, NULL));
    struct { char tag; int add; } step = {0, 10};
    STATUS(clSetKernelArg(kernel, 4, sizeof step, &step));
    STATUS(clSetKernelArg(kernel, 0, 1, &to));
    SET(kernel, 0, to);
    SET(kernel, 1, order);
    OK(clSetKernelArg(kernel, 2, 16, NULL));
    SET(kernel, 3, step);
    STATUS(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &four, &three, 0, NULL, NULL));
    STATUS(clEnqueueNDRangeKernel(queue, kernel, 0, NULL, &four, NULL, 0, NULL, NULL));
    STATUS(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &four, &four, 1, &(cl_event){NULL}, NULL));

    static char log[1 << 14];
    cl_program wrong = from_source("kernel void k(global int *a) { a[0] = missing; }");
    STATUS(clBuildProgram(wrong, 0, NULL, NULL, NULL, NULL));
    OK(clGetProgramBuildInfo(wrong, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL));
    printf("%.40s\n", strstr(log, "use of undeclared"));
    OK(clReleaseProgram(wrong));
}

/* A launch waits for an event that is set only after another queue has finished. */
static void events(void) {
    size_t four = 4;
    cl_event gate = NEW(clCreateUserEvent, context), done;
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &four, &four, 1, &gate, &done));
    cl_command_queue other = NEW(clCreateCommandQueue, context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_mem apart = counting(4), its_order = counting(4);
    SET(kernel, 0, apart);
    SET(kernel, 1, its_order);
    OK(clEnqueueNDRangeKernel(other, kernel, 1, NULL, &four, &four, 0, NULL, NULL));
    OK(clFinish(other));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clWaitForEvents(1, &done));
    PRINT(clGetEventInfo, done, CL_EVENT_COMMAND_TYPE);
    STATUS(NUMBER(clGetEventProfilingInfo, done, CL_PROFILING_COMMAND_END)
           > NUMBER(clGetEventProfilingInfo, done, CL_PROFILING_COMMAND_START));
    show("gated", to, 4);
    show("apart", apart, 4);
    settle();
    PRINT(clGetEventInfo, done, CL_EVENT_REFERENCE_COUNT);
    OK(clReleaseEvent(done) | clReleaseEvent(gate) | clReleaseCommandQueue(other));
    OK(clReleaseMemObject(apart) | clReleaseMemObject(its_order));
    SET(kernel, 1, order);
}

static void memory(cl_program program) {
    static _Alignas(4096) int own[2048];
    cl_mem whole = NEW(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, sizeof own, own);
    cl_buffer_region region = {4096, 16};
    cl_mem part = NEW(clCreateSubBuffer, whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region);
    cl_kernel ids = NEW(clCreateKernel, program, "ids");
    SET(ids, 0, part);
    OK(clSetKernelArg(ids, 1, sizeof(cl_mem), NULL));
    size_t offset = 7, global = 4, local = 2;
    OK(clEnqueueNDRangeKernel(queue, ids, 1, &offset, &global, &local, 0, NULL, NULL));
    int *mapped = NEW(clEnqueueMapBuffer, queue, part, CL_TRUE, CL_MAP_READ, 0, 16, 0, NULL, NULL);
    printf("mapped: %d %d\n", mapped[0], mapped[3]);
    OK(clEnqueueUnmapMemObject(queue, part, mapped, 0, NULL, NULL));

    cl_event task;
    cl_kernel twice = NEW(clCreateKernel, program, "twice");
    SET(twice, 0, to);
    SET(twice, 1, to);
    OK(clEnqueueTask(queue, twice, 0, NULL, &task));
    OK(clFinish(queue));
    PRINT(clGetEventInfo, task, CL_EVENT_COMMAND_TYPE);

    int pixels[] = {1, 2, 3, 4, 5, 60, 7, 8};
    cl_image_format format = {CL_RGBA, CL_SIGNED_INT32};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 2, .image_height = 1};
    cl_mem image = NEW(clCreateImage, context, CL_MEM_COPY_HOST_PTR, &format, &shape, pixels);
    cl_sampler sampler = NEW(clCreateSampler, context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST);
    cl_kernel look = NEW(clCreateKernel, program, "look");
    SET(look, 0, to);
    SET(look, 1, image);
    SET(look, 2, sampler);
    launch(look, 1, 1);
    show("look", to, 2);
}

static void counts(cl_program program) {
    settle();
    PRINT(clGetContextInfo, context, CL_CONTEXT_REFERENCE_COUNT);
    PRINT(clGetCommandQueueInfo, queue, CL_QUEUE_REFERENCE_COUNT);
    PRINT(clGetProgramInfo, program, CL_PROGRAM_REFERENCE_COUNT);
    PRINT(clGetKernelInfo, kernel, CL_KERNEL_REFERENCE_COUNT);
    PRINT(clGetMemObjectInfo, to, CL_MEM_REFERENCE_COUNT);
}

int main(void) {
    start();
    cl_program program = from_source(SOURCE);
    OK(clBuildProgram(program, 1, &device, "-cl-kernel-arg-info -D UNUSED=1", on_built, &kernel));
    to = counting(4), order = counting(4);
    queries(program);
    errors();
    events();
    counts(program);

    /* The kernel keeps its program, and its clone its arguments. */
    OK(clReleaseProgram(program));
    OK(clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL));
    SET(kernel, 0, to);
    cl_kernel clone = NEW(clCloneKernel, kernel);
    OK(clRetainKernel(clone) | clReleaseKernel(clone));
    launch(clone, 4, 4);
    show("clone", to, 4);
    memory(program);
}
