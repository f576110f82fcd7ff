// options: -Wall
// `=` stands for `==` in the condition, and the reverse in the statement.
kernel void restart(global int *state, int phase) {
    if (phase = 2) *state = 0;
    phase == 0;
}
