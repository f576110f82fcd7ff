// cl_khr_fp64 is defined only if the host has enabled KHR_fp64.
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real;
#else
typedef float real;
#endif

// Colours each pixel by how soon its point escapes; the set itself is black.
kernel void mandelbrot(global uchar4 *pixels, real left, real top, real spacing, int limit) {
  size_t column = get_global_id(0), row = get_global_id(1);
  real cx = left + spacing * column, cy = top - spacing * row;

  real x = 0, y = 0;
  int steps = 0;
  while (steps < limit && x * x + y * y <= 256) {
    real next = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next;
    steps++;
  }

  float4 colour = (float4)(0.0f, 0.0f, 0.0f, 1.0f);
  if (steps < limit) {
    float smooth = steps + 1 - log2(log2((float)(x * x + y * y)) / 2);
    colour.xyz = 0.55f + 0.45f * cos(3.0f + 0.15f * smooth + (float3)(0.0f, 0.6f, 1.0f));
  }
  pixels[row * get_global_size(0) + column] = convert_uchar4_sat(255.0f * colour);
}
