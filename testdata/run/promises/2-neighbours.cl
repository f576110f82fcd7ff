// No access reaches the variable next door, in any address space.
constant int before[2] = {1, 2};
constant int table[2] = {3, 4};
constant int after[2] = {5, 6};

kernel void k(global int *out, constant int *given, local int *shared, int i) {
    local int l0[2], l1[2], l2[2];
    int p0[2] = {11, 12}, p1[2] = {13, 14}, p2[2] = {15, 16};
    int alone = 17;
    l0[0] = l0[1] = l1[0] = l1[1] = l2[0] = l2[1] = shared[0] = shared[1] = 1;
    out[0] = table[i] + 0 * (before[i & 1] + after[i & 1]);
    out[1] = given[i];
    out[2] = p1[i];
    out[3] = (&alone)[i];
    out[4] = "a"[i];
    out[5] = (int[]){18, 19}[i];
    p1[i] = l1[i] = shared[i] = (&alone)[i] = 100;
    out[6] = p0[0] + p0[1] + p1[0] + p1[1] + p2[0] + p2[1] + alone;
    out[7] = l0[0] + l0[1] + l1[0] + l1[1] + l2[0] + l2[1] + shared[0] + shared[1];
}

//: launch
//:   int[] 7*8 -> 3 8 13 17 97 18 268 206
//:   int[] 8 9
//:   local 8
//:   int 0
//: launch original=faulty
//:   int[] 7*8 -> 0*6 98 8
//:   int[] 8 9
//:   local 8
//:   int 2
//: launch
//:   int[] 7*8 -> 0*6 98 8
//:   int[] 8 9
//:   local 8
//:   int -1
