// options: --driver oclgrind
// The bounds of a counted loop keep its index inside the array, so the store has no guard.
kernel void power(global float *out, float x, uint exponent) {
    float powers[8], product = 1;
    for (int i = 0; i < 8; i++, product *= x) powers[i] = product;
    *out = powers[exponent];
}
