// Declarators, typedefs, tags and scopes.
typedef unsigned int uint;
typedef float real;
typedef real row[3];
typedef global const real *samples;

enum Mode { SUM, PRODUCT = 4, LARGEST };

struct Node;
typedef struct Node Node;
struct Node {
    Node *next;
    union {
        real weight;
        struct { short low, high; };
    };
};

real combine(enum Mode, real, real);
real never_called(real);

row *second(row *rows) { return rows + 1; }

real combine(enum Mode mode, real a, real b) {
    switch (mode) {
    case SUM: return a + b;
    case PRODUCT: return a * b;
    default: return (fmax)(a, b);
    }
}

kernel void fold(samples in, global real *out, enum Mode mode) {
    const int count = 2;
    row rows[count] = {{in[0]}, {in[1], in[2]}};
    Node last = {.weight = (*second(rows))[1]}, first = {&last, {rows[0][0]}};
    real result = first.weight;
    for (Node *node = first.next; node; node = node->next) {
        typedef int real;
        real half_bits = node->high;
        result = combine(mode, result, node->weight) + half_bits;
    }
    out[get_global_id(0)] = result;
}
