// Pointers to pointers across address spaces, each level with its own bounds.
kernel void k(global int *out, global int *a, global int *b, int i, int j) {
    global int *local table[2];
    table[0] = a;
    table[1] = b + 1;
    global int *local *rows[1] = {table};
    global int *local **top = rows;
    out[0] = top[0][i][j];
    out[1] = top[i][0][j];
    (*top)[i] += j;
    out[2] = *table[1];
    **top = 0;
    out[3] = table[0] == 0;
}

//: launch original=same
//:   int[] 9*4 -> 1 1 6 1
//:   int[] 1 2
//:   int[] 5 6 7
//:   int 0
//:   int 0
//: launch
//:   int[] 9*4 -> 5 0 5 1
//:   int[] 1 2
//:   int[] 5 6 7
//:   int 1
//:   int -1
//: launch original=faulty
//:   int[] 9*4 -> 0 0 6 1
//:   int[] 1 2
//:   int[] 5 6 7
//:   int 2
//:   int 1
