// Every statement, and a subscript that a constant condition makes dead.
#define CHANNELS 3

kernel void count(global int *counts, int n) {
    int sums[CHANNELS] = {0};
    int turns = (n + 1) / 2;
    switch (n % 2) {
    case 0:
        do {
            sums[0]++;
    case 1:
            sums[1]++;
        } while (--turns > 0);
    }

    #pragma unroll 2
    for (int i = 0, j = 8; i < j; i++, j--) {
        if (i == n) continue;
        else if (j == n) break;
        else sums[2] += i;
    }
    while (n > 100) n /= 2;

done:
    counts[0] = sums[0] + sums[1] + sums[2] + n;
    if (CHANNELS > 3) counts[1] = sums[3];
}
