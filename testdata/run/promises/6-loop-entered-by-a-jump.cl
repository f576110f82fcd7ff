// What precedes the label counts as dead, so these subscripts are accepted. They run, and are guarded.
kernel void k(global int *o, int n) {
    int t[4] = {1, 2, 3, 4}, after[2] = {5, 6};
    switch (n) {
        for (; n-- > 0; o[0] += t[4]) {
            t[5] = 7;
        case 2:
            o[1]++;
        }
    }
    o[2] = after[0] + after[1];
}

//: launch
//:   int[] 9 0 0 -> 9 3 11
//:   int 2
