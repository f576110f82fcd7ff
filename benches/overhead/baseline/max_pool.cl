__kernel void max_pool(__global const float *input, ulong input_size,
                       __global float *output, ulong output_size,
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

    long window = (long)((plane * height + 2 * y) * width) + 2 * x;
    float best = fmax(fmax(LOAD(input, window), LOAD(input, window + 1)),
                      fmax(LOAD(input, window + width), LOAD(input, window + width + 1)));
    STORE(output, index, best);
}
