// options: --std CL1.2
// No variable comes from another program, or keeps its value between calls.
extern constant uint seed;

uint next_id(void) {
    static uint issued;
    return seed + issued++;
}
