// options: --std CL1.2
// A statement expression may be a whole statement, and not a value.
kernel void order(global int *pair) {
    ({ pair[0] = min(pair[0], pair[1]); });
    pair[1] = ({ pair[0] + 1; });
}
