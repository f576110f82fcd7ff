// `constant` memory, a `const` pointee and a repeated lane cannot be assigned.
kernel void calibrate(constant float *gains, global const float *in, float4 bias) {
    gains[0] = 1;
    in[0] += 1;
    bias.xx = (float2)(0, 1);
}
