// `prefetch` cannot fault, and its arguments are still evaluated.
kernel void k(global int *out, long far) {
    int i = 0;
    prefetch(out + far + i++, far);
    prefetch((global float4 *)0, ++i);
    out[0] = i;
}

//: launch
//:   int[] 9 -> 2
//:   long 0x10000000000
