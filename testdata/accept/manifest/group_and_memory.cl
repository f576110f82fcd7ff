// options: --manifest --std CL1.2 --driver pocl --loop-budget 100
// The keys for memory, the status buffer, a struct argument, and a group size that is required or limited.
typedef struct { int first, second; } Pair;
constant int signs[2] = {1, -1};

kernel __attribute__((reqd_work_group_size(2, 1, 1))) void fixed(global int *out, Pair pair) {
    *out = signs[pair.first];
}

kernel void limited(global int *data, local int *unused) {
    local int shared;
    int own = data[get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[0] = own ^ shared;
}
