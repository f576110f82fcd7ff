// A pointer may leave its object and come back, also by way of an integer or a union.
kernel void k(global int *out, global int *a, long far, long near) {
    global int *p = a + far;
    out[0] = *p;
    out[1] = p[1 - far];
    out[2] = *(global int *)((ulong)(a + near) - near * 4 + 8);
    union { global int *pointer; ulong bits; } u;
    u.pointer = a - near;
    u.bits += 4 * near + 12;
    out[3] = *u.pointer;
    int sum = 0;
    for (p = a + 3; p >= a; p--) sum = sum * 10 + *p;
    out[4] = sum;
}

//: launch
//:   int[] 9*5 -> 0 2 3 4 4321
//:   int[] 1 2 3 4
//:   long 0x4000000000000000
//:   long 0x100000000
