#define ORDER 256

// Child i holds the keys from keys[i] up to keys[i + 1]; a leaf's children are
// records. Unused keys are INT_MAX.
typedef struct node {
    int count;
    int keys[ORDER + 1];
    int children[ORDER + 1];
} node;

typedef struct record {
    int value;
} record;

// Looks keys up in a b+tree: a group for each query, a work-item for each slot of a node.
__kernel void btree_search(int height, __global node *nodes, int node_count,
                           __global record *records, __global int *at, __global int *next,
                           __global int *queries, __global record *answers)
{
    int item = get_local_id(0);
    int group = get_group_id(0);
    int level;

    for (level = 0; level < height; level++) {
        if (nodes[at[group]].keys[item] <= queries[group] &&
            nodes[at[group]].keys[item + 1] > queries[group]) {
            if (nodes[at[group]].children[item] < node_count)
                next[group] = nodes[at[group]].children[item];
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
        if (item == 0)
            at[group] = next[group];
        barrier(CLK_GLOBAL_MEM_FENCE);
    }

    if (nodes[at[group]].keys[item] == queries[group])
        answers[group].value = records[nodes[at[group]].children[item]].value;
}
