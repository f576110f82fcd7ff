// options: --std CL1.2 --driver oclgrind
// A jump backward becomes a loop, which is not taken to end.
kernel void odd_part(global uint *out, uint n) {
halve:
    n /= 2;
    if (n % 2 == 0 && n != 0) goto halve;
    *out = n;
}
