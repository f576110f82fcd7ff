// The parser goes on after each fault.
float scale(float x float factor) { return x * factor; }

kernel void faults(global float *a, int n) {
    int i = get_global_id(0)
    int local = 2;
    if (i < n {
        a[i] = 0;
    }
    float pair[2] = {1.0f 2.0f};
    a[i] = scale(pair[0], 1f);
    if (i < n); { a[i] = 1; } else { a[i] = 2; }
}
