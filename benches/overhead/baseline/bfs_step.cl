#define UNSEEN (-1)

typedef struct {
    int first_edge;
    int edge_count;
} Vertex;

__kernel void bfs_step(__global const Vertex *vertices, ulong vertices_size,
                       __global const int *edges, ulong edges_size,
                       __global int *levels, ulong levels_size,
                       __global int *changed, ulong changed_size, int vertex_count, int level)
{
    int v = get_global_id(0);
    if (v >= vertex_count || LOAD(levels, v) != level)
        return;

    Vertex vertex = {0, 0};
    if (INSIDE(vertices, v))
        vertex = vertices[v];
    bool found = false;
    for (int e = 0; e < vertex.edge_count; e++) {
        int neighbour = LOAD(edges, vertex.first_edge + e);
        if (LOAD(levels, neighbour) == UNSEEN) {
            STORE(levels, neighbour, level + 1);
            found = true;
        }
    }
    if (found)
        STORE(changed, 0, 1);
}
