// A stored pointer has 15 bits to name its object, and each of these 32,768 literals is one.
#define TIMES_8(x) x x x x x x x x
#define TIMES_32768(x) TIMES_8(TIMES_8(TIMES_8(TIMES_8(TIMES_8(x)))))

kernel void addresses(global ulong *out) {
    TIMES_32768(*out = (ulong)&(char){0};)
}
