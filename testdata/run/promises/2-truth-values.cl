// A `bool` or an enum is no promise about the bytes that it is read from.
enum Side { LEFT, RIGHT };
typedef struct { bool flag; } Flag;

kernel void k(global int *out, global int *a, global uchar *bytes, global int *side) {
    union { uchar byte; bool flag; } u = {bytes[0]};
    a[u.flag] += 1;
    a[((global Flag *)bytes)->flag] += 10;
    a[*(global enum Side *)side] += 100;
    bool made = bytes[0];
    made++;
    out[0] = made + (bool)(out + 1) + (bool)0.5f;
}

//: launch
//:   int[] 9 -> 3
//:   int[] 0*2 -> 0 11
//:   uchar[] 6
//:   int[] 2
