// OpenCL 1.2, and extensions that the host has not enabled.
static int twice(int x) { return 2 * x; }

kernel void later(global int *a, global half *h, read_only image2d_t image, image1d_t line) {
    a[0] = twice(popcount(a[0]));
    float4 texel = read_imagef(image, (int2)(0, 0));
    if (!texel.x) printf("black\n");
    double sum = h[0];
}
