// A driver writes the whole vector for a swizzle, so half a vector is no place for one.
kernel void k(global float4 *v) {
    v[get_global_id(0)].xy = (float2)(8.0f, 9.0f);
}

//: launch global=2
//:   float[] 1 2 3 4 5 6 -> 8 9 3 4 5 6
