// A pointer keeps its own object's bounds when chosen, swapped, returned or kept in an array.
global int *pick(global int *a, global int *b, int first) { return first ? a : b; }
void swap(global int **a, global int **b) { global int *t = *a; *a = *b; *b = t; }

kernel void k(global int *out, global int *small, global int *large, int first, int i) {
    out[0] = pick(small, large, first)[i];
    global int *both[2] = {small, large};
    out[1] = both[first][i];
    out[2] = both[first + 2][0];
    swap(&small, &large);
    small[i] = 30;
    large[i] = 40;
    int rows[2][2] = {{5, 6}, {7, 8}};
    int (*row)[2] = rows;
    out[3] = row[first][i];
}

//: launch original=faulty
//:   int[] 9*4 -> 0 13 0 0
//:   int[] 1 2
//:   int[] 11 12 13 -> 11 12 30
//:   int 1
//:   int 2
//: launch
//:   int[] 9*4 -> 13 0 0 7
//:   int[] 1 2
//:   int[] 11 12 13 -> 11 12 30
//:   int 0
//:   int 2
