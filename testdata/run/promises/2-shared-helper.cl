// What is proven for one kernel's calls of a helper says nothing of another kernel's.
int get(global const int *p, int i) { return p[i]; }
constant int table[4] = {1, 2, 3, 4};
int look_up(int i) { return table[i]; }

kernel void safe(global int *out, global const int *in) { out[0] = get(in, 0) + look_up(3); }
kernel void k(global int *out, global const int *in) { out[0] = get(in, in[0]) + look_up(in[0]); }

//: kernel k
//: launch original=faulty
//:   int[] 9 -> 0
//:   int[] 4 5 6 7
