// The plain guard: a 64-bit compare and a branch on every access. This text is
// put before each kernel in this folder. As in emitted source, a pointer
// parameter `p` is followed by its size in bytes, `p_size`.

#define INSIDE(p, i) ((ulong)(i) < p##_size / sizeof(*p))
#define LOAD(p, i) (INSIDE(p, i) ? p[i] : 0)
#define STORE(p, i, value) do { if (INSIDE(p, i)) p[i] = (value); } while (0)

// Zeroes `count` elements of local memory, shared out among the work-group.
#define ZERO_LOCAL(p, count) \
    for (size_t z = get_local_id(1) * get_local_size(0) + get_local_id(0); z < (count); \
         z += get_local_size(0) * get_local_size(1)) \
        (p)[z] = 0

