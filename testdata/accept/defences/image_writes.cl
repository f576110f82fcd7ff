// A write is dropped unless its pixel is inside the image.
kernel void fill(write_only image2d_t mask, int4 value) {
    write_imagei(mask, (int2)(get_global_id(0), get_global_id(1)), value);
}
