// Jumps forward, backward, out of a nest, into a loop, a switch and the other arm of an `if`.
int collatz(int n) {
    int steps = 0;
again:
    if (n == 1) goto done;
    n = n & 1 ? 3 * n + 1 : n / 2;
    steps++;
    goto again;
done:
    return steps;
}

int find(int wanted) {
    int i, j, rows = 0;
    for (i = 1; i < 4; i++) {
        for (j = 1; j < 4; j++) {
            if (i * j == wanted) goto found;
            if (j == i) goto next_row;
        }
        rows += 100;
    next_row:
        rows++;
    }
    return -rows;
found:
    return 10 * i + j;
}

int enter(int n) {
    int trace = 0, i = 1;
    if (n == 1) goto in_loop;
    if (n == 2) goto in_switch;
    for (i = 0; i < 2; i++) {
        trace = trace * 10 + 1;
    in_loop:
        if (n == 4) continue;
        trace = trace * 10 + 2;
    }
    switch (n) {
    case 1: trace = trace * 10 + 3;
    in_switch: trace = trace * 10 + 4;
        break;
    case 3: trace = trace * 10 + 5;
    }
    if (n < 3) {
        if (n == 2) goto in_else;
        trace = trace * 10 + 6;
    } else {
        trace = trace * 10 + 7;
    in_else:
        trace = trace * 10 + 8;
    }
    return trace;
}

kernel void k(global int *o) {
    int n = get_global_id(0) + 1;
    o[n - 1] = collatz(n);
    o[n + 3] = find(n + 1);
    o[n + 7] = enter(n);
}

//: std CL1.2
//: launch global=4 original=same
//:   int[] 0*12 -> 0 1 7 2  21 31 22 -3  2346 48 1212578 1178
