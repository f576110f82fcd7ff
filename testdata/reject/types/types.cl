// Each line has one fault, and none leads to another.
#define THIRD(array) array[3]
typedef struct { float mass; float3 position; } Body;

void reset(float *value) { *value = 0; }

kernel void faults(global Body *bodies, constant int *table, int4 cell, uint n) {
    flaot energy = 0;
    energy += bodies[0].mas;
    bodies[0].position = cell.xyz;
    cell = cell * 0.5f;
    cell.x = bodies->position.w;
    cell = (int4)(1, 2, 3);
    table[0] = min(cell.x, n);
    reset(&bodies->mass);
    int triple[3] = {lenght(bodies->position)};
    THIRD(triple) = 0;
}
