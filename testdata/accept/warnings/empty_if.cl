// options: -Wall
// The `;` ends the `if`, so the store always runs.
kernel void flag_overflow(global int *overflowed, float level) {
    if (level > 1);
        *overflowed = 1;
}
