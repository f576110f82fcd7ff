// Intel's runtime drops the stores to both arrays, and the reads show its stack.
typedef struct { char3 v[4]; long rest[3]; } Record;

kernel void k(global int *out, global const long *x) {
    local char3 few[3];
    local Record records[3];
    records[1].v[3] = (char3)(1, 2, 3);
    local char3 *p = x[0] ? few : &records[(uchar)x[1]].v[3] + x[2];
    char3 v = *p, w = records[x[3]].v[2];
    out[0] = v.x + 10 * v.y + 100 * v.z;
    out[1] = w.x + w.y + w.z + p[x[3]].x;
}

//: launch
//:   int[] 9*2 -> 321 0
//:   long[] 0 1 0 2
