// 2x2 max pooling over a stack of planes, one work-item to an output.
__kernel void max_pool(__global const float *input, __global float *output,
                       int planes, int height, int width)
{
    int out_w = width / 2;
    int out_h = height / 2;
    int index = get_global_id(0);
    if (index >= planes * out_h * out_w)
        return;

    int x = index % out_w;
    int y = (index / out_w) % out_h;
    int plane = index / (out_w * out_h);

    __global const float *window = input + (plane * height + 2 * y) * width + 2 * x;
    output[index] = fmax(fmax(window[0], window[1]), fmax(window[width], window[width + 1]));
}
