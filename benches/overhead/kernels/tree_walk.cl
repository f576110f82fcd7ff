#define MAX_DEPTH 32

// A node covers the keys from low to high. A leaf has no children (-1).
struct Node {
    float low, high;
    int left, right;
};

// Counts the leaves that overlap [query, query + reach].
__kernel void tree_walk(__global const struct Node *nodes, __global const float *queries,
                        __global int *overlaps, float reach, int query_count)
{
    int id = get_global_id(0);
    if (id >= query_count)
        return;
    float from = queries[id], to = from + reach;

    int stack[MAX_DEPTH];
    int top = 0;
    stack[top++] = 0;

    int found = 0;
    while (top > 0) {
        __global const struct Node *node = nodes + stack[--top];
        if (node->high < from || node->low > to)
            continue;
        if (node->left < 0) {
            found++;
        } else {
            stack[top++] = node->right;
            stack[top++] = node->left;
        }
    }
    overlaps[id] = found;
}
