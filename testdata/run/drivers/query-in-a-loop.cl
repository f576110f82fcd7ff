// PoCL 3.1 tests whether `out` overlaps its own variable for `get_work_dim`, and then cannot link that.
kernel void k(global uint *out) {
    uint s = get_global_id(0) + 1;
    int at = get_group_id(0) * get_local_size(0) + get_local_id(0);
    out[at] += s * 3 + get_work_dim();
}

//: launch global=8 local=4 offset=64
//:   uint[] 1000*7 -> 1196 1199 1202 1205 1208 1211 1214
