// A function that reaches its end gives zero.
float ramp(float x) {
    if (x > 0) return x;
}

kernel void activate(global float *out, float x) { *out = ramp(x); }
