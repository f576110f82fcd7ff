// What a jump leaves undeclared is zero, and a pointer null; a loop of jumps keeps its guards.
kernel void k(global int *o, int n) {
    if (n > 0) goto late;
    int table[3] = {1, 2, 3}, plain = 4;
    global int *p = o;
late:
    o[0] = table[n & 1] + plain;
    p[1] = 5;
    int i = 2;
more:
    o[i] = i;
    if (++i < 6) goto more;
}

//: std CL1.2
//: launch original=same
//:   int[] 9*6 -> 5 5 2 3 4 5
//:   int 0
//: launch
//:   int[] 9*4 -> 0 9 2 3
//:   int 1
