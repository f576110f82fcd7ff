// A struct that is only declared can be pointed to, and has no size.
struct Mesh;

kernel void measure(global struct Mesh *mesh, global ulong *bytes) {
    struct Mesh copy;
    *bytes = sizeof *mesh;
}
