#define UNSEEN (-1)

typedef struct {
    int first_edge;
    int edge_count;
} Vertex;

// Gives the unseen neighbours of this level's vertices the next level.
__kernel void bfs_step(__global const Vertex *vertices, __global const int *edges,
                       __global int *levels, __global int *changed, int vertex_count, int level)
{
    int v = get_global_id(0);
    if (v >= vertex_count || levels[v] != level)
        return;

    Vertex vertex = vertices[v];
    bool found = false;
    for (int e = 0; e < vertex.edge_count; e++) {
        int neighbour = edges[vertex.first_edge + e];
        if (levels[neighbour] == UNSEEN) {
            levels[neighbour] = level + 1;
            found = true;
        }
    }
    if (found)
        *changed = 1;
}
