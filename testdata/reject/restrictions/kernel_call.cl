// Only the host starts a kernel.
kernel void smooth(global float *field) { field[1] = (field[0] + field[2]) / 2; }

kernel void smooth_both(global float *u, global float *v) {
    smooth(u);
    v[1] = u[1];
}
