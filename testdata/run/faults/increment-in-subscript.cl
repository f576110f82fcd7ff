// `i` goes up once, whether or not the access is stray.
kernel void k(global int *a, global int *out, int i) {
    a[i++] = 1;
    a[i++] += 2;
    a[++i]++;
    out[0] = i;
}

//: launch original=same
//:   int[] 0*4 -> 1 2 0 1
//:   int[] 9 -> 3
//:   int 0
//: launch original=faulty
//:   int[] 0*4 -> 0*3 1
//:   int[] 9 -> 6
//:   int 3
