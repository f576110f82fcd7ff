// PoCL 7.1 adds barriers to the inner loop even where a group is one work-item, and then never ends.
typedef struct { int first, count; } Vertex;

kernel void k(global const Vertex *vertices, global const int *edges, global int *levels, int count) {
    int v = get_global_id(0);
    if (v >= count || levels[v] != 0) return;
    Vertex vertex = vertices[v];
    for (int e = 0; e < vertex.count; e++) {
        int next = edges[vertex.first + e];
        if (levels[next] == -1) levels[next] = 1;
    }
}

//: launch global=256 local=256 original=same
//:   int[] 0 2 2 0 2 1 3 0 3 0
//:   int[] 1 3 4
//:   int[] 0 -1 0 -1 -1 -> 0 1 0 1 1
//:   int 5
