// A GPU's form notes which elements are written. The others read as zero, in each round anew.
kernel void k(global int *out, global const int *at) {
    for (int round = 0; round < 2; round++) {
        int stack[40], i = 4 * round;
        while (at[i] != 99) stack[at[i++]] = 7;
        out[round] = stack[0] + 10 * stack[at[7]] + 100 * stack[at[8]] + 1000 * stack[at[9]];
    }
}

//: driver nvidia
//: launch
//:   int[] 9*2 -> 77 700
//:   int[] 0 39 65 99 1 -25 99 39 1 33
