// Has every key of a manifest, every verdict on an access, and a warning.
#pragma mystery
kernel __attribute__((reqd_work_group_size(4, 1, 1)))
void k(global int *to, local int *tile, read_only image2d_t image, sampler_t sampler, int at) {
    int own[2] = {at, 1};
    tile[get_local_id(0)] = read_imagei(image, sampler, (int2)(own[1])).x;
    barrier(CLK_LOCAL_MEM_FENCE);
    to[tile[at]] = own[0];
}

kernel void plain(global int *to) { to[0] = 1; }
