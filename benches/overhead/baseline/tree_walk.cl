#define MAX_DEPTH 32

struct Node {
    float low, high;
    int left, right;
};

#define NODE(member) (INSIDE(nodes, node) ? nodes[node].member : 0)

__kernel void tree_walk(__global const struct Node *nodes, ulong nodes_size,
                        __global const float *queries, ulong queries_size,
                        __global int *overlaps, ulong overlaps_size, float reach, int query_count)
{
    int id = get_global_id(0);
    if (id >= query_count)
        return;
    float from = LOAD(queries, id), to = from + reach;

    int stack[MAX_DEPTH] = {0};
    const ulong stack_size = sizeof(stack);
    int top = 0;
    STORE(stack, top, 0);
    top++;

    int found = 0;
    while (top > 0) {
        top--;
        int node = LOAD(stack, top);
        if (NODE(high) < from || NODE(low) > to)
            continue;
        if (NODE(left) < 0) {
            found++;
        } else {
            STORE(stack, top, NODE(right));
            top++;
            STORE(stack, top, NODE(left));
            top++;
        }
    }
    STORE(overlaps, id, found);
}
