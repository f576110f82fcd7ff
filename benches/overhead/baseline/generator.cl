#define LONG_LAG 17
#define SHORT_LAG 5

typedef struct {
    uint words[LONG_LAG];
    int next;
} Generator;

#define WORD(i) ((ulong)(i) < LONG_LAG ? g->words[i] : 0)
#define SET_WORD(i, value) do { if ((ulong)(i) < LONG_LAG) g->words[i] = (value); } while (0)

void seed_generator(Generator *g, uint seed)
{
    for (int i = 0; i < LONG_LAG; i++) {
        seed = seed * 1664525u + 1013904223u;
        SET_WORD(i, seed ^ (seed >> 15));
    }
    g->next = 0;
}

uint draw(Generator *g)
{
    int i = g->next;
    uint value = WORD(i) + WORD((i + LONG_LAG - SHORT_LAG) % LONG_LAG);
    SET_WORD(i, value);
    g->next = (i + 1) % LONG_LAG;
    return value;
}

__kernel void generator(__global const uint *seeds, ulong seeds_size,
                        __global uint *hits, ulong hits_size, int throws)
{
    size_t id = get_global_id(0);
    Generator g = {{0}, 0};
    seed_generator(&g, LOAD(seeds, id));

    uint inside = 0;
    for (int t = 0; t < throws; t++) {
        uint x = draw(&g) >> 17;
        uint y = draw(&g) >> 17;
        if (x * x + y * y < (1u << 30))
            inside++;
    }
    STORE(hits, id, inside);
}
