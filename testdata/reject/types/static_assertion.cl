// Padding makes this struct larger than its author expects.
typedef struct { uchar kind; float4 position; } Particle;

_Static_assert(sizeof(Particle) == 17, "the host packs particles");
