// On a CPU a stray load may read the first element and discard it, so there must be one.
typedef struct { int a, b; } Pair;

kernel void k(global int *out, global const int *at, global const Pair *table) {
    int i = get_global_id(0);
    out[i] = table[at[i]].b;
}

//: launch global=4 local=4 original=faulty
//:   int[] 9*4 -> 2 0 0 4
//:   int[] 0 -1 2 1
//:   int[] 1 2 3 4
//: launch global=4 local=4 original=faulty
//:   int[] 9*4 -> 0*4
//:   int[] 0 -1 2 1
//:   int[] 1
//: launch global=4 local=4
//:   int[] 9*4 -> 0*4
//:   int[] 0 -1 2 1
//:   null
