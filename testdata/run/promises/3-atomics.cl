// Each stray atomic gives zero and does nothing.
kernel void k(global int *out, global int *a, local int *t, int i) {
    t[0] = 50;
    out[0] = atomic_add(a + i, 1);
    out[1] = atomic_sub(a + i, 2);
    out[2] = atomic_inc(a + i);
    out[3] = atom_dec(a + i);
    out[4] = atomic_min(a + i, 3);
    out[5] = atomic_max(a + i, 6);
    out[6] = atomic_and(a + i, 5);
    out[7] = atomic_or(a + i, 3);
    out[8] = atomic_xor(a + i, 1);
    out[9] = atomic_cmpxchg(a + i, 6, 20);
    out[10] = atomic_xchg(a + i, 30);
    out[11] = atomic_inc(t + i);
    out[12] = as_int(atomic_xchg((global float *)(a + i), 0.0f));
    out[13] = atomic_add((global int *)((global char *)out + 1), 1);
}

//: launch
//:   int[] 9*14 -> 10 11 9 10 9 3 6 4 7 6 20 50 30 0
//:   int[] 10 -> 0
//:   local 4
//:   int 0
//: launch original=faulty
//:   int[] 9*14 -> 0*14
//:   int[] 10
//:   local 4
//:   int 1
