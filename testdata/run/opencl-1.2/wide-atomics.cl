// 64-bit atomics carry past 32 bits; a stray or misaligned one gives zero. `double` needs no pragma.
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
kernel void k(global long *o, int i) {
    local ulong greatest;
    if (get_local_id(0) == 0) greatest = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atom_add(o, 0x80000000L);
    atom_max(&greatest, get_local_id(0) << 40);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        o[1] = greatest * 0.5 + 0.1;
        o[2] = atom_xchg((global long *)((global int *)o + i), -1L);
    }
}

//: std CL1.2
//: enable KHR_fp64
//: enable KHR_int64_base_atomics
//: enable KHR_int64_extended_atomics
//: launch global=4 original=same
//:   long[] 0 0 0 7 0 -> 0x200000000 0x18000000000 7 -1 0
//:   int 6
//: launch global=4
//:   long[] 0 0 5 7 7 -> 0x200000000 0x18000000000 0 7 7
//:   int 7
//: launch global=4 original=faulty
//:   long[] 0 0 5 -> 0x200000000 0x18000000000 0
//:   int 6
