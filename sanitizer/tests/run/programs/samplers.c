/* Launches that are held back while their kernel is given one sampler after another. */
#include "common.h"

int main(void) {
    start();
    cl_kernel kernel = kernel_of("kernel void k(global int *to, int at, read_only image2d_t image, sampler_t sampler) {"
                                 "    to[at] = read_imagef(image, sampler, (float2)(0.75f, 0.5f)).x;"
                                 "}", NULL);
    float pixels[8] = {10, 0, 0, 0, 20, 0, 0, 0};
    cl_image_format format = {CL_RGBA, CL_FLOAT};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 2, .image_height = 1};
    cl_mem to = counting(4), image = NEW(clCreateImage, context, CL_MEM_COPY_HOST_PTR, &format, &shape, pixels);
    cl_event gate = NEW(clCreateUserEvent, context);
    SET(kernel, 0, to);
    SET(kernel, 2, image);
    cl_sampler samplers[2];
    for (int i = 0; i < 2; i++) samplers[i] = NEW(clCreateSampler, context, i == 0, CL_ADDRESS_NONE, CL_FILTER_NEAREST);
    for (int at = 0; at < 4; at++) {
        SET(kernel, 1, at);
        SET(kernel, 3, samplers[at / 2]);
        OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, NULL, 1, &gate, NULL));
    }
    OK(clReleaseKernel(kernel));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    show("samplers", to, 4);
}
