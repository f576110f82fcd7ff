// options: --driver oclgrind
// A stored pointer is packed into 64 bits, and a table gives its object back.
kernel void clear_plane(global float *luma, global float *chroma, uint plane) {
    global float *planes[2] = {luma, chroma};
    *planes[plane] = 0;
}
