// options: --manifest --driver oclgrind
// Images have an access, and a read of integers at integer coordinates limits the sampler that it uses.
kernel void labels(read_only image2d_t in, sampler_t exact, sampler_t unused, write_only image2d_t out) {
    write_imageui(out, (int2)(0), read_imageui(in, exact, (int2)(1)));
}
