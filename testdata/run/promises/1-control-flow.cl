// A `switch` may fall through, and may jump into a loop.
kernel void k(global int *out, global const int *in, int count) {
    int rounds = (count + 2) / 3;
    switch (count % 3) {
    case 0: do { *out++ = *in++;
    case 2:      *out++ = *in++;
    case 1:      *out++ = *in++;
            } while (--rounds > 0);
    }
}

//: launch original=same
//:   int[] 0*6 -> 1 2 3 4 5 0
//:   int[] 1 2 3 4 5 6
//:   int 5
//: launch original=faulty
//:   int[] 9*5 -> 1 2 3 0 0
//:   int[] 1 2 3
//:   int 7
