// options: -Wall
// The last round of the loop is sure to read past the table.
constant float weights[3] = {0.25f, 0.5f, 0.25f};

kernel void total_weight(global float *out) {
    float total = 0;
    for (int tap = 1; tap <= 3; tap++) total += weights[tap];
    *out = total;
}
