// A corner of the Mandelbrot set. Try another centre or scale.
constant float2 centre = (float2)(-0.7453f, 0.1127f);
constant float scale = 0.012f;

kernel void mandelbrot(global uchar4 *out, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    float2 c = centre + scale * (float2)(x - width / 2, y - height / 2) / width;
    float2 z = 0;
    int steps = 0;
    while (steps < 400 && z.x * z.x + z.y * z.y < 4) {
        z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
        steps++;
    }
    float3 colour = 128 + 127 * cos(0.05f * steps + (float3)(2.6f, 3.4f, 4.2f));
    out[y * width + x] = (uchar4)(convert_uchar3(steps < 400 ? colour : 0), 255);
}
