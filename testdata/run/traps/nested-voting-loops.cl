// PoCL never left a nest of voting loops whose exits were in the middle.
kernel void k(global uint *o, global const int *x, local uint *t, int n) {
    int w = get_local_size(0) * get_local_size(1);
    int l = get_local_id(0) + get_local_id(1) * get_local_size(0);
    int g = get_group_id(0) * w + l;
    uint s = g + 1;
    int first = l < 1, late = l % 4 > 1, far = l == n / 4 ? g : 200 + g;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (late) o[g] += s;
    s++; int i1 = 0;
    do {
        if ((int)get_local_id(0) / 2 % 3 == 1) {
            for (int i2 = 0; i2 < 2; i2++) {
                if (g < n) for (int i = 0; i < n; i++) o[g] += s + x[i & 1];
            }
            s++; int i3 = 0;
            do {
                t[l] = s;
                barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
                s = s * 5 + t[l + 2];
                barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
            } while (i3++ < (int)(s % 3));
        }
    } while (i1++ < (l < n));
    o[g] += s;
}

//: launch global=40 local=40
//:   uint[] 1000*40 -> 1002 1003 83043 1034 1006 1007 1015 1017 2375 1060 1023 1025 1014 1015 3140 1106 1018 1019 1039 1041 3875 1120 1047 1049 1026 1027 4652 1178 1030 1031 1063 1065 5375 1180 1071 1073 1038 1039 6164 1250
//:   int[] 2 0 3*3 0 2 3 1 0 2 1*3 0 1*2 2 0*2 2*2 1*4 3 1 0 2 3 0 1 2 1 2 3 0 1 2
//:   local 160
//:   int 3
