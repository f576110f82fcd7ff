#define LONG_LAG 17
#define SHORT_LAG 5

// An additive lagged Fibonacci generator.
typedef struct {
    uint words[LONG_LAG];
    int next;
} Generator;

void seed_generator(Generator *g, uint seed)
{
    for (int i = 0; i < LONG_LAG; i++) {
        seed = seed * 1664525u + 1013904223u;
        g->words[i] = seed ^ (seed >> 15);
    }
    g->next = 0;
}

uint draw(Generator *g)
{
    int i = g->next;
    uint value = g->words[i] + g->words[(i + LONG_LAG - SHORT_LAG) % LONG_LAG];
    g->words[i] = value;
    g->next = (i + 1) % LONG_LAG;
    return value;
}

// Counts the random points that fall inside a quarter circle.
__kernel void generator(__global const uint *seeds, __global uint *hits, int throws)
{
    size_t id = get_global_id(0);
    Generator g;
    seed_generator(&g, seeds[id]);

    uint inside = 0;
    for (int t = 0; t < throws; t++) {
        uint x = draw(&g) >> 17;
        uint y = draw(&g) >> 17;
        if (x * x + y * y < (1u << 30))
            inside++;
    }
    hits[id] = inside;
}
