// So is one whose declaration a `switch` jumps over, initialiser and all.
kernel void k(global int *out, int n) {
    for (int round = 0; round < n; round++) {
        switch (round) {
            int skipped[2] = {3, 4};
        case 0:
            skipped[1] += 1;
            int late = 20;
        default:
            out[round] = skipped[n - 2] + late;
            skipped[1] = late = 50;
        }
    }
}

//: launch original=faulty
//:   int[] 9*3 -> 21 0 0
//:   int 3
