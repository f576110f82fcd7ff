// What WebCL takes out of OpenCL C 1.1.
typedef struct { int width, height; } Size;

kernel void clear(global int *a) { a[0] = 0; }

kernel void restricted(global int *a, local int *tile, Size size, read_only image3d_t volume) {
    const sampler_t anywhere = CLK_NORMALIZED_COORDS_FALSE | CLK_FILTER_NEAREST;
    const sampler_t chosen = a[0];
    async_work_group_copy(tile, a, 16, 0);
    if (size.width == 0) goto end;
    clear(a);
end:;
}
