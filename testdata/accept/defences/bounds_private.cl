// An array of arrays is one object, so the two subscripts are checked together.
kernel void cell(global float *out, int row, int column) {
    float turn[2][2] = {{0, -1}, {1, 0}};
    *out = turn[row][column];
}
