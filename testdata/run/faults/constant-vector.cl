// A program-scope vector keeps its values.
constant float4 weights = (float4)(1.0f, 2.0f, 3.0f, 4.0f);
constant float4 mixed[2] = {(float4)(5.0f), (float4)((float2)(6.0f, 7.0f), 8.0f, 9.0f)};

kernel void k(global float4 *out, int i) {
    out[0] = weights;
    out[1] = mixed[i];
    out[2] = mixed[i - 1];
}

//: launch original=same
//:   float[] 0*12 -> 1 2 3 4 6 7 8 9 5*4
//:   int 1
