// A comment that is never closed is reported at its start.
kernel void invert(global uchar *pixels) {
    size_t i = get_global_id(0); /* one work-item for each byte
    pixels[i] = 255 - pixels[i];
}
