typedef struct {
    float position[3];
    float velocity[3];
    float drag;
    float age;
} Particle;

// Moves an array of structs on by one time step, in place.
__kernel void particles(__global Particle *swarm, uint count, float dt)
{
    uint id = get_global_id(0);
    if (id >= count)
        return;

    __global Particle *p = &swarm[id];
    float keep = 1.0f - p->drag * dt;
    for (int axis = 0; axis < 3; axis++) {
        p->velocity[axis] *= keep;
        p->position[axis] += p->velocity[axis] * dt;
    }
    p->age += dt;
}
