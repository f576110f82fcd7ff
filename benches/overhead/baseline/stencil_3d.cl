#define AT(i, j, k) ((i) + nx * ((j) + ny * (k)))

__kernel void stencil_3d(__global const float *u, ulong u_size,
                         __global float *next, ulong next_size,
                         const int nx, const int ny, const int nz)
{
    const int i = get_global_id(0);
    const int j = get_global_id(1);
    const int k = get_global_id(2);

    if (i < nx && j < ny && k < nz) {
        const int im = i > 0 ? i - 1 : 0, ip = i < nx - 1 ? i + 1 : i;
        const int jm = j > 0 ? j - 1 : 0, jp = j < ny - 1 ? j + 1 : j;
        const int km = (k == 0) ? k : k - 1, kp = (k == nz - 1) ? k : k + 1;

        float mean = (LOAD(u, AT(im, j, k)) + LOAD(u, AT(ip, j, k)) +
                      LOAD(u, AT(i, jm, k)) + LOAD(u, AT(i, jp, k)) +
                      LOAD(u, AT(i, j, km)) + LOAD(u, AT(i, j, kp))) * (1.0f / 6.0f);
        STORE(next, AT(i, j, k), mean);
    }
}
