// No assignment or cast turns a vector into one of another type.
kernel void locate(global float3 *position, global uchar4 *pixel, int4 cell) {
    *position = cell.xyz;
    *pixel = (uchar4)cell;
}
