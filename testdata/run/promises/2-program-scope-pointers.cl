// Pointers at program scope have the bounds of what they were made from.
constant int odd[3] = {1, 3, 5};
constant int even[2] = {2, 4};
constant int *constant tables[2] = {odd + 1, &even[0]};
typedef struct { int length; constant char *text; } Word;
constant Word word = {2, "hi"};

kernel void k(global int *out, int i) {
    out[0] = tables[0][i];
    out[1] = tables[1][i];
    out[2] = word.text[i];
}

//: launch original=same
//:   int[] 9*3 -> 5 4 105
//:   int 1
//: launch
//:   int[] 9*3 -> 1 0 0
//:   int -1
//: launch
//:   int[] 9*3 -> 0*3
//:   int 3
